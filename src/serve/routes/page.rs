//! The explorer's files, which are built in as they are written.

use axum::Router;
use axum::http::header;
use axum::routing::get;

macro_rules! files {
    ($($name:literal),* $(,)?) => { [$((concat!("/", $name), include_str!(concat!("../explorer/", $name)))),*] };
}

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let files = files![
        "index.html",
        "style.css",
        "icon.svg",
        "main.js",
        "api.js",
        "dom.js",
        "layout.js",
        "picture.js",
        "place.js",
        "search.js",
        "status.js",
        "views/findings.js",
        "views/libraries.js",
        "views/loaders.js",
        "views/modules.js",
        "views/trial.js",
        "views/which.js",
        "vendor/dagre.js",
        "vendor/dagre.esm.js.LEGAL.txt",
    ];
    files.into_iter().fold(Router::new(), |router, (path, text)| {
        let (path, kind) = match path.rsplit('.').next() {
            Some("html") => ("/", "text/html; charset=utf-8"),
            Some("css") => (path, "text/css; charset=utf-8"),
            Some("svg") => (path, "image/svg+xml"),
            Some("txt") => (path, "text/plain; charset=utf-8"),
            _ => (path, "text/javascript; charset=utf-8"),
        };
        router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], text)))
    })
}
