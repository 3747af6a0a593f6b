//! Compressed content: one or more layers, each with a header that names its method.

use flate2::{Decompress, FlushDecompress, Status};

use crate::index::Index;
use crate::reader::Reader;
use crate::shared_strings;

const MAGIC: u32 = 0xCAFE_FAFA;
const MAX_SIZE: u64 = 512 << 20;
const MAX_LAYERS: usize = 8;

struct Layer<'a> {
    method: &'a [u8],
    expanded_size: u64,
    is_innermost: bool,
    payload: &'a [u8],
}

impl<'a> Layer<'a> {
    fn parse(index: &Index<'a>, bytes: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        reader.u32(index.order).filter(|&magic| magic == MAGIC)?;
        let payload_size = usize::try_from(reader.u64(index.order)?).ok()?;
        let expanded_size = reader.u64(index.order)?;
        let method = index.string(reader.u32(index.order)?.into())?;
        let _configuration = reader.u32(index.order)?;
        let is_innermost = reader.u8()? != 0;
        Some(Self { method, expanded_size, is_innermost, payload: reader.take(payload_size)? })
    }
}

/// Undoes every layer of compression.
pub(crate) fn expand(index: &Index, stored: &[u8]) -> Result<Vec<u8>, &'static str> {
    let mut expanded: Option<Vec<u8>> = None;
    for _ in 0..MAX_LAYERS {
        let layer = Layer::parse(index, expanded.as_deref().unwrap_or(stored))
            .ok_or("its compression header is malformed")?;
        if layer.expanded_size > MAX_SIZE {
            return Err("it expands to more than the limit of 512 MiB");
        }
        let size = layer.expanded_size as usize;
        let bytes = match layer.method {
            b"zip" => inflate(layer.payload, size).ok_or("its zip stream is damaged")?,
            b"compact-cp" => shared_strings::expand(index, layer.payload, size)
                .ok_or("its constant pool of shared strings is damaged")?,
            _ => return Err("its compression method is neither zip nor compact-cp"),
        };
        if layer.is_innermost {
            return Ok(bytes);
        }
        expanded = Some(bytes);
    }
    Err("it has more than the limit of 8 layers of compression")
}

fn inflate(stream: &[u8], size: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; size];
    let mut inflater = Decompress::new(true);
    let status = inflater.decompress(stream, &mut bytes, FlushDecompress::Finish).ok()?;
    (status == Status::StreamEnd && inflater.total_out() == size as u64).then_some(bytes)
}
