//! A file as bytes or lines, unzipped, with guards against input that never ends.

use super::entries::Place;
use crate::error::{Error, Result, invalid};
use crate::runtime::memory;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

const MAX_LINE_BYTES: usize = 1 << 20;
/// What splitting a line may allocate for each of its bytes, if every other one ends a word.
const BYTES_PER_BYTE: usize = 64;
/// Real resources shrink 3 to 10 times; a file made to exhaust its reader, about 1,000.
const MAX_GZIP_RATIO: u64 = 250;
const FREE_GZIP_BYTES: u64 = 8 << 20;
/// Enough for a header and one line of the widest vectors.
const HEAD_BYTES: u64 = 128 << 10;

/// The first bytes of files that hold a resource in a form that we do not read, and the cure.
const PACKED: [(&[u8], &str, &str); 4] = [
    (
        b"PK\x03\x04",
        "a zip file",
        "unzip it first, or if it is a spreadsheet, save it as CSV",
    ),
    (
        b"BZh91AY&SY",
        "a bzip2 file",
        "unpack it with bunzip2 first",
    ),
    (b"\xFD7zXZ\0", "an xz file", "unpack it with unxz first"),
    (
        b"\x28\xB5\x2F\xFD",
        "a zstd file",
        "unpack it with unzstd first",
    ),
];

/// An open resource file.
pub struct ResourceFile {
    head: Vec<u8>,
    rest: Box<dyn Read>,
}

impl ResourceFile {
    /// Opens a regular file. Its first bytes, not its name, tell whether it is gzip.
    pub fn open(path: &Path) -> Result<Self> {
        // Before opening, since opening a pipe can block for ever.
        if !path.metadata().map_err(unreadable)?.is_file() {
            return Err(invalid!("not a regular file"));
        }
        memory::headroom(0)?;
        let plain = Self::new(File::open(path).map_err(unreadable)?);
        if let Some((_, kind, cure)) = PACKED.iter().find(|kind| plain.head.starts_with(kind.0)) {
            return Err(invalid!("this is {kind}, not a text file; {cure}"));
        }
        if !plain.head.starts_with(&[0x1F, 0x8B]) {
            return Ok(plain);
        }
        let zipped = CountedBytes {
            inner: plain.bytes(),
            count: 0,
        };
        Ok(Self::new(Unzipped(CountedBytes {
            inner: MultiGzDecoder::new(zipped),
            count: 0,
        })))
    }

    /// Reads from any stream of bytes, as they are.
    pub fn new(mut rest: impl Read + 'static) -> Self {
        let mut head = Vec::new();
        // A fault this early is met again by the reader, which can say on which line it is.
        let rest: Box<dyn Read> = match rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head) {
            Ok(_) => Box::new(rest),
            Err(error) => Box::new(Failed(error)),
        };
        Self { head, rest }
    }

    /// The first bytes.
    pub(super) fn head(&self) -> &[u8] {
        &self.head
    }

    pub(super) fn bytes(self) -> impl Read {
        Cursor::new(self.head).chain(self.rest)
    }

    /// The lines, decoded as a byte order mark says.
    pub(super) fn lines(self) -> Lines {
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(self.bytes());
        Lines {
            reader: Box::new(BufReader::with_capacity(64 << 10, decoded)),
            ahead: VecDeque::new(),
            number: 0,
            after_return: false,
        }
    }
}

pub(super) fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => invalid!("the file is cut short"),
        // The system's own words for it differ between platforms and languages.
        io::ErrorKind::NotFound => invalid!("cannot read the file: No such file or directory"),
        _ => invalid!("cannot read the file: {error}"),
    }
}

struct Failed(io::Error);

impl Read for Failed {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(self.0.kind(), self.0.to_string()))
    }
}

struct CountedBytes<R> {
    inner: R,
    count: u64,
}

impl<R: Read> Read for CountedBytes<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner
            .read(buffer)
            .inspect(|&read| self.count += read as u64)
    }
}

struct Unzipped<R>(CountedBytes<MultiGzDecoder<CountedBytes<R>>>);

impl<R: Read> Read for Unzipped<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.count > FREE_GZIP_BYTES + MAX_GZIP_RATIO * self.0.inner.get_ref().count {
            return Err(io::Error::other(format!(
                "gzip data expands over the limit of {MAX_GZIP_RATIO} times; unzip it first if you trust it"
            )));
        }
        self.0.read(buffer)
    }
}

/// Lines that end in LF, CRLF or CR.
pub(super) struct Lines {
    reader: Box<dyn BufRead>,
    /// Read for a sample, and not yet handed out.
    ahead: VecDeque<Vec<u8>>,
    number: u64,
    after_return: bool,
}

impl Lines {
    /// The first lines that are not blank, which `next` will still return.
    pub fn sample(&mut self) -> Result<Vec<String>> {
        let mut bytes = 0;
        while self.ahead.len() < 200 && bytes < MAX_LINE_BYTES {
            let mut line = Vec::new();
            if !self.read(&mut line)? {
                break;
            }
            bytes += line.len();
            self.ahead.push_back(line);
        }
        memory::headroom(BYTES_PER_BYTE * bytes)?;
        let filled = self
            .ahead
            .iter()
            .filter(|line| !line.trim_ascii().is_empty());
        Ok(filled
            .map(|line| String::from_utf8_lossy(line).into_owned())
            .collect())
    }

    /// Calls `visit` with each line, which must be UTF-8, until it returns false.
    pub fn each_text(mut self, mut visit: impl FnMut(&str, Place) -> Result<bool>) -> Result<()> {
        let mut bytes = Vec::new();
        while let Some(place) = self.next(&mut bytes)? {
            let Ok(line) = str::from_utf8(&bytes) else {
                return Err(invalid!("{place} is not UTF-8; save the file as UTF-8"));
            };
            if !visit(line, place)? {
                break;
            }
        }
        Ok(())
    }

    /// Puts the next line in `line`, and tells where it is.
    pub fn next(&mut self, line: &mut Vec<u8>) -> Result<Option<Place>> {
        match self.ahead.pop_front() {
            Some(early) => *line = early,
            None if self.read(line)? => {}
            None => return Ok(None),
        }
        if line.len() > 16 << 10 {
            memory::headroom(BYTES_PER_BYTE * line.len())?;
        }
        self.number += 1;
        Ok(Some(Place::Line(self.number)))
    }

    fn read(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        let place = Place::Line(self.number + self.ahead.len() as u64 + 1);
        line.clear();
        loop {
            let buffer = self
                .reader
                .fill_buf()
                .map_err(|error| unreadable(error).at(place))?;
            if buffer.is_empty() {
                return Ok(!line.is_empty());
            }
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr3(b'\n', b'\r', 0, buffer);
            let (length, ending) = end.map_or((buffer.len(), None), |end| (end, Some(buffer[end])));
            line.extend_from_slice(&buffer[..length]);
            self.reader.consume(length + usize::from(end.is_some()));
            match ending {
                _ if line.len() > MAX_LINE_BYTES => {
                    return Err(invalid!("{place} is over the limit of 1 MB"));
                }
                Some(0) => {
                    return Err(invalid!(
                        "{place} holds a NUL byte, so this is not a text file; save it as UTF-8 text"
                    ));
                }
                Some(ending) => {
                    self.after_return = ending == b'\r';
                    return Ok(true);
                }
                None => {}
            }
        }
    }
}
