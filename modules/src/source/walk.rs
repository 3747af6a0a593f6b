//! Walking a directory tree.

use std::collections::VecDeque;
use std::fs::DirEntry;
use std::path::Path;

use super::handles::open_patiently;

/// Shows `visit` each entry below a directory with its name from there, such as `a/B.class`: level by level, and
/// each directory by name. It enters the directories for which `visit` gives true, and so follows no link by itself.
pub fn walk(root: &Path, mut visit: impl FnMut(String, &DirEntry) -> bool) {
    let mut pending = VecDeque::from([String::new()]);
    while let Some(prefix) = pending.pop_front() {
        let children =
            open_patiently(|| std::fs::read_dir(root.join(&prefix))).into_iter().flatten().flatten();
        let mut children: Vec<_> = children.map(|child| (child.file_name(), child)).collect();
        children.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        for (name, child) in children {
            let name = format!("{prefix}{}", name.to_string_lossy());
            let below = child.file_type().is_ok_and(|kind| kind.is_dir()).then(|| format!("{name}/"));
            let enters = visit(name, &child);
            pending.extend(below.filter(|_| enters));
        }
    }
}
