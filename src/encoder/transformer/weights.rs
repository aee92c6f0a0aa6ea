//! Reads `model.safetensors`, one row at a time, and writes its weights as an encoder's parts.

use super::matrix::{LARGEST_FACTOR, push_row};
use crate::encoder::{Config, PartWriter};
use crate::error::{Error, Result, invalid};
use crate::runtime::memory;
use safetensors::tensor::{Dtype, Metadata};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

const LARGEST_HEADER: u64 = 4 << 20;

struct Tensors<'a> {
    file: BufReader<File>,
    header: Metadata,
    /// Where the values start.
    start: u64,
    tick: &'a mut dyn FnMut() -> Result<()>,
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => invalid!("the file is cut short; download it again"),
        _ => invalid!("{error}"),
    }
}

impl<'a> Tensors<'a> {
    fn open(file: File, tick: &'a mut dyn FnMut() -> Result<()>) -> Result<Self> {
        let (mut file, mut length) = (BufReader::with_capacity(64 << 10, file), [0; 8]);
        file.read_exact(&mut length).map_err(unreadable)?;
        if length == *b"version " {
            return Err(invalid!(
                "it is only a Git LFS pointer; download the file itself"
            ));
        }
        let length = u64::from_le_bytes(length);
        memory::headroom(32 * length.min(LARGEST_HEADER) as usize)?;
        let header = serde_json::from_reader(file.by_ref().take(length.min(LARGEST_HEADER)));
        Ok(Self {
            header: header.map_err(|_| invalid!("it is not a safetensors file"))?,
            start: length.saturating_add(8),
            file,
            tick,
        })
    }

    /// Shows `take` the first `count` rows of a tensor. A vector is one row.
    fn for_each_row(
        &mut self,
        name: &str,
        [count, width]: [usize; 2],
        mut take: impl FnMut(&[f32]),
    ) -> Result<()> {
        let found = (self.header.info(name)).or_else(|| self.header.info(&format!("bert.{name}")));
        let tensor = found.ok_or_else(|| invalid!("the tensor {name} is missing"))?;
        let fits = match tensor.shape[..] {
            [columns] => count == 1 && columns == width,
            [rows, columns] => rows >= count && columns == width,
            _ => false,
        };
        if !fits {
            return Err(invalid!("the tensor {name} does not fit config.json"));
        }
        let (size, decode): (usize, fn(&[u8]) -> f32) = match tensor.dtype {
            Dtype::F32 => (4, |it| f32::from_le_bytes(it.as_chunks().0[0])),
            Dtype::F16 => (2, |it| half::f16::from_le_bytes(it.as_chunks().0[0]).into()),
            Dtype::BF16 => (2, |it| {
                half::bf16::from_le_bytes(it.as_chunks().0[0]).into()
            }),
            other => return Err(invalid!("the tensor {name} holds {other}, not floats")),
        };
        let start = self.start.saturating_add(tensor.data_offsets.0 as u64);
        self.file.seek(SeekFrom::Start(start)).map_err(unreadable)?;
        let (mut bytes, mut row) = (vec![0; size * width], Vec::new());
        for at in 0..count {
            if at % 1024 == 0 {
                (self.tick)()?;
            }
            self.file.read_exact(&mut bytes).map_err(unreadable)?;
            row.clear();
            row.extend(bytes.chunks_exact(size).map(decode));
            if !row.iter().all(|x| x.is_finite()) {
                return Err(invalid!(
                    "the tensor {name} holds a value that is not finite"
                ));
            }
            take(&row);
        }
        Ok(())
    }

    fn floats(&mut self, name: &str, shape: [usize; 2]) -> Result<Vec<f32>> {
        let mut all = Vec::new();
        memory::reserve(&mut all, shape[0] * shape[1])?;
        self.for_each_row(name, shape, |row| all.extend_from_slice(row))?;
        Ok(all)
    }

    fn quantise(
        &mut self,
        name: &str,
        shape: [usize; 2],
        largest: i8,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        memory::reserve(out, shape[0] * (4 + shape[1]))?;
        self.for_each_row(name, shape, |row| push_row(row, largest, out))
    }
}

fn bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|x| x.to_le_bytes()).collect()
}

pub(super) fn convert(
    file: File,
    config: &Config,
    write: &mut PartWriter<'_>,
    tick: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    let (mut tensors, width, inner) =
        (Tensors::open(file, tick)?, config.width, config.inner_width);
    let mut norms = vec![("norm".to_owned(), "embeddings".to_owned())];
    for at in 0..config.layers {
        let projections = ["query", "key", "value"].map(|it| format!("attention.self.{it}"));
        let layers: [(_, &[String], _); 4] = [
            ("projections", &projections, [width, width]),
            (
                "attention",
                &["attention.output.dense".into()],
                [width, width],
            ),
            ("inner", &["intermediate.dense".into()], [inner, width]),
            ("output", &["output.dense".into()], [width, inner]),
        ];
        for (part, sources, shape) in layers {
            let (mut rows, mut bias) = (Vec::new(), Vec::new());
            for source in sources {
                let name = |kind| format!("encoder.layer.{at}.{source}.{kind}");
                tensors.quantise(&name("weight"), shape, LARGEST_FACTOR, &mut rows)?;
                bias.extend(tensors.floats(&name("bias"), [1, shape[0]])?);
            }
            write(&format!("{at}.{part}.weight"), &rows)?;
            write(&format!("{at}.{part}.bias"), &bytes(&bias))?;
        }
        for (part, source) in [
            ("attention_norm", "attention.output"),
            ("output_norm", "output"),
        ] {
            norms.push((
                format!("{at}.{part}"),
                format!("encoder.layer.{at}.{source}"),
            ));
        }
    }
    for (part, source) in norms {
        for kind in ["weight", "bias"] {
            let values = tensors.floats(&format!("{source}.LayerNorm.{kind}"), [1, width])?;
            write(&format!("{part}.{kind}"), &bytes(&values))?;
        }
    }

    let table = |kind| format!("embeddings.{kind}_embeddings.weight");
    let segment = tensors.floats(&table("token_type"), [1, width])?;
    let mut positions = tensors.floats(&table("position"), [config.tokens, width])?;
    (positions.iter_mut().zip(segment.iter().cycle())).for_each(|(x, more)| *x += more);
    write("positions", &bytes(&positions))?;
    let mut words = Vec::new();
    tensors.quantise(
        &table("word"),
        [config.vocabulary, width],
        i8::MAX,
        &mut words,
    )?;
    write("words", &words)
}
