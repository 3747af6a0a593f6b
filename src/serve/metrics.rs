//! Counters, in Prometheus's text format.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use axum::http::StatusCode;

use super::generation::Generation;

#[derive(Default)]
pub struct Metrics {
    /// By the first digit of the status, from 2.
    responses: [AtomicU64; 4],
    /// Refused, and made.
    reloads: [AtomicU64; 2],
}

impl Metrics {
    pub fn count_response(&self, status: StatusCode) {
        self.responses[usize::from(status.as_u16() / 100).clamp(2, 5) - 2].fetch_add(1, Relaxed);
    }

    pub fn count_reload(&self, switched: bool) {
        self.reloads[usize::from(switched)].fetch_add(1, Relaxed);
    }

    pub fn text(&self, generation: &Generation) -> String {
        let counter = |label: &str, values: &[&str], counts: &[AtomicU64]| {
            let series = values.iter().zip(counts);
            (
                "counter",
                series
                    .map(|(value, count)| (format!("{{{label}=\"{value}\"}}"), count.load(Relaxed)))
                    .collect(),
            )
        };
        let gauge = |value: u64| ("gauge", vec![(String::new(), value)]);
        let families = [
            (
                "responses_total",
                "Responses.",
                counter("status", &["2xx", "3xx", "4xx", "5xx"], &self.responses),
            ),
            (
                "reloads_total",
                "Changes of files or layers.",
                counter("outcome", &["refused", "switched"], &self.reloads),
            ),
            ("generation", "The generation that answers.", gauge(generation.number)),
            ("boots", "1 if the JVM and every layer come up.", gauge(generation.simulation().boots().into())),
            ("loaders", "Class loaders.", gauge(generation.simulation().jvm().loaders().len() as u64)),
            ("entry_cache_bytes", "Inflated entries in memory.", gauge(generation.entries.weight())),
            (
                "census_classes",
                "Classes that are known to load.",
                gauge(generation.rows.class_index.size() as u64),
            ),
        ];
        let mut text = String::new();
        for (name, help, (kind, series)) in families {
            text += &format!("# HELP bootlayer_{name} {help}\n# TYPE bootlayer_{name} {kind}\n");
            text.extend(series.iter().map(|(labels, value)| format!("bootlayer_{name}{labels} {value}\n")));
        }
        text
    }
}
