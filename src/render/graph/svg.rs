//! A picture that needs no other tool, laid out by layout-rs.

use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation;
use layout::core::color::Color;
use layout::core::geometry::Point;
use layout::core::style::{LineStyleKind, StyleAttr};
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

use super::{EdgeKind, Graph};

const MOST_NODES: usize = 300;
const MOST_EDGES: usize = 400;
const FONT_SIZE: usize = 14;
const LINE: u32 = 0x475569;

/// A graph whose layout would take too long.
#[derive(Debug, thiserror::Error)]
#[error(
    "an SVG can have {MOST_NODES} nodes and {MOST_EDGES} edges, and this graph has {0} and {1}; \
     try --reduce, or --format dot"
)]
pub struct TooLarge(usize, usize);

impl Graph {
    /// A standalone SVG document.
    pub fn to_svg(&self) -> Result<String, TooLarge> {
        if self.nodes.len() > MOST_NODES || self.edges.len() > MOST_EDGES {
            return Err(TooLarge(self.nodes.len(), self.edges.len()));
        }
        let opaque = |rgb: u32| Color::new((rgb << 8) | 0xff);
        let look = |fill: Option<u32>| StyleAttr::new(opaque(LINE), 1, fill.map(opaque), 6, FONT_SIZE);
        let mut picture = VisualGraph::new(Orientation::TopToBottom);
        let mut handles = Vec::new();
        for node in &self.nodes {
            let lines: Vec<String> = node.lines().collect();
            let widest = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
            let size =
                Point::new((widest * FONT_SIZE) as f64 * 0.6 + 20.0, (lines.len() * FONT_SIZE) as f64 + 20.0);
            let shape = ShapeKind::new_box(&lines.join("\n"));
            handles.push(picture.add_node(Element::create(
                shape,
                look(Some(node.fill())),
                Orientation::LeftToRight,
                size,
            )));
        }
        for edge in &self.edges {
            let line_style = match edge.kind {
                EdgeKind::Broken => LineStyleKind::Dotted,
                EdgeKind::Direct => LineStyleKind::Normal,
                EdgeKind::Bound => LineStyleKind::Dashed,
            };
            picture.add_edge(
                Arrow { line_style, look: look(None), ..Arrow::default() },
                handles[edge.from],
                handles[edge.to],
            );
        }
        let mut svg = SVGWriter::new();
        // The library can't lay out nothing.
        if !handles.is_empty() {
            picture.do_it(false, false, false, &mut svg);
        }
        Ok(svg.finalize() + "\n")
    }
}
