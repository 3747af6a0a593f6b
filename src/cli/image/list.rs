//! `image list` and `image info`, in the layout of `jimage`.

use std::io::{self, Write};
use std::path::Path;

use bootlayer_jimage::Header;

use super::{Named, printable};

pub(super) fn title(image: &Path, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "jimage: {}", printable(&image.to_string_lossy()))
}

pub(super) fn entries(
    image: &Path,
    entries: &[Named],
    verbose: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    title(image, out)?;
    for group in entries.chunk_by(|a, b| a.entry.module() == b.entry.module()) {
        let module = group[0].entry.module();
        writeln!(out, "\nModule: {}", printable(module))?;
        if verbose {
            writeln!(out, "Offset       Size       Compressed Entry")?;
        }
        for Named { name, entry } in group {
            let path = printable(&name[module.len() + 2..]);
            if verbose {
                let compressed = entry.compressed_size().unwrap_or(0);
                writeln!(out, "{:12} {:10} {compressed:10} {path}", entry.offset(), entry.size())?;
            } else {
                ["    ", &path, "\n"].iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
            }
        }
    }
    Ok(())
}

pub(super) fn header(header: &Header, out: &mut impl Write) -> io::Result<()> {
    let rows: [(&str, u64); 10] = [
        ("Major Version:", header.major_version.into()),
        ("Minor Version:", header.minor_version.into()),
        ("Flags:", header.flags.into()),
        ("Resource Count:", header.resource_count.into()),
        ("Table Length:", header.table_length.into()),
        ("Offsets Size:", header.table_size()),
        ("Redirects Size:", header.table_size()),
        ("Locations Size:", header.locations_size.into()),
        ("Strings Size:", header.strings_size.into()),
        ("Index Size:", header.index_size()),
    ];
    rows.iter().try_for_each(|(label, value)| writeln!(out, " {label:15} {value}"))
}
