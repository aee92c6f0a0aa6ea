//! One spelling for each link and e-mail address.

use crate::text::is_listed;

/// Hosts whose links are made afresh each time that a page is shared.
const SHORTENERS: &str = "t.co bit.ly bitly.com j.mp goo.gl tinyurl.com ow.ly buff.ly lnkd.in is.gd dlvr.it \
    ift.tt fb.me trib.al wp.me cutt.ly rb.gy t.ly tiny.cc rebrand.ly shorturl.at hubs.ly pic.twitter.com";
/// Parameters that say how a reader came to a page, and not which page it is.
const TRACKING: &str = "fbclid gclid gbraid wbraid dclid msclkid yclid twclid ttclid igshid igsh mc_cid mc_eid \
    _ga _gl _hsenc _hsmi mkt_tok ref_src ref_url referrer cmpid ocid ncid smid si spm trk";
/// The endings by which a bare name is known for a host.
const ENDINGS: [&str; 8] = [
    ".com", ".org", ".net", ".edu", ".gov", ".io", ".co.uk", ".info",
];

/// A link or address without its scheme, `www`, final slash and tracking parameters. Letter case
/// stays only after the host.
pub(crate) fn canonical(written: &str) -> Option<String> {
    let host = written.find("://").map_or(0, |at| at + 3);
    let path = written[host..].find(['/', '?', '#']);
    let (host, path) = written.split_at(path.map_or(written.len(), |at| host + at));
    let written = &(host.to_lowercase() + path);
    let schemes = ["https://", "http://", "mailto:"];
    let bare = schemes
        .iter()
        .find_map(|scheme| written.strip_prefix(scheme))
        .unwrap_or(written);
    let bare = bare.strip_prefix("www.").unwrap_or(bare);
    let host = bare.split(['/', '?', '#']).next()?;
    let is_link = bare.len() < written.len()
        || bare.contains("://")
        || ENDINGS
            .iter()
            .any(|end| host.len() > end.len() && host.ends_with(end))
        || is_listed(SHORTENERS, host)
        || host
            .split_once('@')
            .is_some_and(|(user, host)| !user.is_empty() && host.contains('.'));
    if !is_link || bare.is_empty() {
        return None;
    }
    let (page, fragment) = bare.split_once('#').unwrap_or((bare, ""));
    let (page, query) = page.split_once('?').unwrap_or((page, ""));
    let is_kept = |parameter: &&str| {
        let name = &parameter
            .split('=')
            .next()
            .unwrap_or_default()
            .to_lowercase();
        !(name.is_empty() || name.starts_with("utm_") || is_listed(TRACKING, name))
    };
    let mut link = page.trim_end_matches('/').to_owned();
    for part in query
        .split('&')
        .filter(is_kept)
        .chain([fragment])
        .filter(|part| !part.is_empty())
    {
        link.extend(["?", part]);
    }
    (!link.is_empty()).then_some(link)
}

/// Whether a canonical link is to a shortener.
pub(crate) fn is_shortened(link: &str) -> bool {
    link.split_once('/')
        .is_some_and(|(host, _)| is_listed(SHORTENERS, host))
}
