//! Graphviz's DOT and Mermaid. Names come from jars, so each format gets them as text and nothing more.

use hashbrown::HashSet;

use super::{EdgeKind, Graph, Node, NodeKind};
use crate::text::printable;

impl Node {
    /// The name, and any detail.
    pub(super) fn lines(&self) -> impl Iterator<Item = String> {
        let lines = [&self.name, &self.detail].into_iter().filter(|line| !line.is_empty());
        // XML has no way to write these two.
        lines.map(|line| printable(line).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
    }

    /// As `0xRRGGBB`.
    pub(super) fn fill(&self) -> u32 {
        match self.kind {
            NodeKind::Own => 0xdbeafe,
            NodeKind::Automatic | NodeKind::ClassPath => 0xfef3c7,
            NodeKind::Patched => 0xf3e8ff,
            NodeKind::Runtime | NodeKind::Folded => 0xf1f5f9,
            NodeKind::Missing | NodeKind::Unresolved => 0xfecaca,
        }
    }
}

impl Graph {
    /// For Graphviz. A node goes by its name, with its number where two layers share that.
    pub fn to_dot(&self) -> String {
        let escaped =
            |text: &str| printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        let mut seen = HashSet::new();
        let id = |(index, node): (usize, &Node)| {
            let number = if seen.insert(node.name.clone()) { String::new() } else { format!(" ({index})") };
            format!("\"{}{number}\"", escaped(&node.name))
        };
        let ids: Vec<String> = self.nodes.iter().enumerate().map(id).collect();
        let mut dot = String::from(
            "digraph bootlayer {\n  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\"];\n",
        );
        for (id, node) in ids.iter().zip(&self.nodes) {
            let label = node.lines().map(|line| escaped(&line)).collect::<Vec<_>>().join("\\n");
            dot += &format!("  {id} [label=\"{label}\", fillcolor=\"#{:06x}\"];\n", node.fill());
        }
        for edge in &self.edges {
            let style = match edge.kind {
                EdgeKind::Broken => " [color=red]",
                EdgeKind::Direct => "",
                EdgeKind::Bound => " [style=dashed]",
            };
            dot += &format!("  {} -> {}{style};\n", ids[edge.from], ids[edge.to]);
        }
        dot + "}\n"
    }

    /// For Markdown on GitHub, GitLab and the like.
    pub fn to_mermaid(&self) -> String {
        let escaped = |line: String| -> String {
            let is_plain = |c: char| c.is_alphanumeric() || " .,-/".contains(c);
            line.chars().map(|c| if is_plain(c) { c.into() } else { format!("#{};", u32::from(c)) }).collect()
        };
        let mut mermaid = String::from("flowchart TD\n");
        for (index, node) in self.nodes.iter().enumerate() {
            mermaid +=
                &format!("  n{index}[\"{}\"]\n", node.lines().map(escaped).collect::<Vec<_>>().join("<br>"));
        }
        for edge in &self.edges {
            let arrow = match edge.kind {
                EdgeKind::Broken => "--x",
                EdgeKind::Direct => "-->",
                EdgeKind::Bound => "-.->",
            };
            mermaid += &format!("  n{} {arrow} n{}\n", edge.from, edge.to);
        }
        mermaid
    }
}
