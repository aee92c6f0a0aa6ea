//! The sketches of an index in memory, and which of them are the most promising for a query.
//!
//! One query cannot pay for postings that writes would have to keep up, so it scans every row's
//! signs, which lie side by side.

use crate::Result;
use crate::runtime::memory;
use crate::runtime::prefetch::prefetch;
use crate::search::sketch::Sketch;
use crate::search::sketch::quantiser;
use crate::search::sketch::sketcher::SketchQuery;
use crate::search::sketch::store::{ClosenessWeights, SketchStore};
use crate::search::sketch::term::{WeightedTerm, shared_weight};

/// The distance of a sketch that is removed or not allowed. No other is counted as this far.
const ABSENT: u8 = u8::MAX;
/// A paraphrase with this share of a query's weight brings in its texts, however far their signs.
const WEIGHTY: f32 = 0.2;

/// The slots in which a query's terms are looked up. Of two that fall in one, the last counts.
const SLOTS: usize = 4096;

/// The sketches of many texts, by id. Each keeps its place, even when it is removed.
#[derive(Default)]
pub(crate) struct FlatScan {
    store: SketchStore,
    ids: Vec<i64>,
    /// The first this many ids ascend. The places of the others are in `later`.
    ascending: usize,
    later: foldhash::HashMap<i64, u32>,
    /// A bit for each place, set unless its sketch is removed.
    live: Vec<u64>,
    count: usize,
    live_bytes: usize,
}

impl FlatScan {
    /// Sets the sketch of an id, and gives its place: the one that the id had, or else the next.
    #[inline]
    pub(crate) fn try_insert(&mut self, id: i64, sketch: &Sketch) -> Result<usize> {
        let ascends = self.later.is_empty() && self.ids.last().is_none_or(|&last| last < id);
        let known = if ascends { None } else { self.any_place(id) };
        let place = known.unwrap_or(self.ids.len());
        memory::reserve(&mut self.ids, 1)?;
        memory::reserve(&mut self.live, 1)?;
        if known.is_some() {
            self.remove(id);
        } else if !ascends {
            memory::reserve_key(&mut self.later)?;
        }
        self.store.put(place, sketch, 0)?;
        if known.is_none() {
            self.ids.push(id);
            self.live.resize(self.ids.len().div_ceil(64), 0);
            if ascends {
                self.ascending += 1;
            } else {
                self.later.insert(id, place as u32);
            }
        }
        self.live[place / 64] |= 1 << (place % 64);
        self.count += 1;
        self.live_bytes += self.store.at(place as u32).body_bytes();
        Ok(place)
    }

    /// Removes the sketch of an id, if it has one.
    pub fn remove(&mut self, id: i64) {
        if let Some(place) = self.place(id) {
            self.live[place / 64] &= !(1 << (place % 64));
            self.count -= 1;
            self.live_bytes -= self.store.at(place as u32).body_bytes();
        }
    }

    /// The id of each place, removed or not.
    pub(crate) fn ids(&self) -> &[i64] {
        &self.ids
    }

    /// The place of an id that has a sketch.
    pub(crate) fn place(&self, id: i64) -> Option<usize> {
        self.any_place(id).filter(|&place| self.is_live(place))
    }

    fn is_live(&self, place: usize) -> bool {
        self.live[place / 64] >> (place % 64) & 1 == 1
    }

    fn any_place(&self, id: i64) -> Option<usize> {
        let early = self.ids[..self.ascending].binary_search(&id).ok();
        early.or_else(|| self.later.get(&id).map(|&place| place as usize))
    }

    /// Whether removed and replaced sketches take more room than the others.
    pub(crate) fn is_wasteful(&self) -> bool {
        self.store.body_bytes() > 2 * self.live_bytes + (1 << 16)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Adds to `ranked` the promise and id of at least the `count` nearest to `query`, in no order,
    /// among the places whose bits are set in `allowed`.
    pub(crate) fn shortlist_among(
        &self,
        query: &SketchQuery,
        count: usize,
        allowed: Option<&[u64]>,
        ranked: &mut Vec<(f32, i64)>,
    ) -> Result<()> {
        let own = query.store.at(0);
        let mut distances = memory::filled(ABSENT, 64 * self.live.len())?;
        quantiser::distances(&self.store.signs, own.signs, &mut distances);
        let weighty = |term: &&WeightedTerm| term.weight() as f32 > WEIGHTY * own.weight();
        for term in query.paraphrases.iter().filter(weighty) {
            for (place, header) in self.store.headers.iter().enumerate() {
                if header.may_have(*term)
                    && shared_weight(&[*term], self.store.at(place as u32).terms()) > 0
                {
                    distances[place] /= 2;
                }
            }
        }
        for (at, block) in distances.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            let allowed = allowed.map_or(u64::MAX, |bits| bits.get(at).copied().unwrap_or(0));
            let present = self.live[at] & allowed;
            if present != u64::MAX {
                for (bit, distance) in block.iter_mut().enumerate() {
                    *distance |= ABSENT * u8::from(present >> bit & 1 == 0);
                }
            }
        }
        let mut places = Vec::new();
        // Ties can bring in every place.
        memory::headroom(2 * distances.len() * size_of::<u32>())?;
        quantiser::nearest(&distances, count, ABSENT - 1, &mut places);
        memory::reserve(ranked, places.len())?;
        promise(self, query, &places, ranked);
        Ok(())
    }
}

/// Adds the closeness and id of the sketch at each of `places`.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt+bmi2"))]
fn promise(sketches: &FlatScan, query: &SketchQuery, places: &[u32], ranked: &mut Vec<(f32, i64)>) {
    const AHEAD: usize = 8;
    let weights = ClosenessWeights {
        unshared: 0.22,
        long_unshared: 0.5,
        brevity: 0.0,
    };
    let (store, own) = (&sketches.store, query.store.at(0));
    let (mut own_terms, slot) = ([WeightedTerm(0); SLOTS], |term: WeightedTerm| {
        term.word() as usize % SLOTS
    });
    own.terms()
        .iter()
        .for_each(|&term| own_terms[slot(term)] = term);
    for (at, &place) in places.iter().enumerate() {
        if let Some(&far) = places.get(at + 2 * AHEAD) {
            store.at(far).prefetch_header();
            prefetch(&sketches.ids[far as usize]);
            store.at(places[at + AHEAD]).prefetch_body();
        }
        let other = store.at(place);
        let mut shared = 0;
        for &term in other.terms() {
            let own = own_terms[slot(term)];
            shared += u32::from(own.word() == term.word()) * own.weight().min(term.weight());
        }
        // The vector knows nothing of a user's paraphrase, so it has missed that much too.
        let reworded = shared_weight(&query.paraphrases, other.terms()) as f32 / own.weight();
        let closeness =
            own.closeness_given(other, shared, weights) + (1.0 + weights.unshared) * reworded;
        ranked.push((closeness, sketches.ids[place as usize]));
    }
}
