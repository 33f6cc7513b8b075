//! Packages that the tests make: wheels in a folder, and an npm registry on loopback.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::thread;

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::project::{Project, Run};

/// Writes the wheel of `package` to `folder`. Its `module` has the `VERSION`, and its metadata the `extra`
/// text that has no path.
pub(super) fn wheel(folder: &Path, package: &str, version: &str, module: &str, extra: &[(&str, &str)]) {
    fs::create_dir_all(folder).unwrap();
    let stem = format!("{}-{version}", package.replace('-', "_"));
    let mut zip = ZipWriter::new(File::create(folder.join(format!("{stem}-py3-none-any.whl"))).unwrap());
    let (headers, extra): (Vec<_>, Vec<_>) = extra.iter().copied().partition(|(path, _)| path.is_empty());
    let headers: String = headers.into_iter().map(|(_, text)| text).collect();
    let own = [
        (format!("{module}.py"), format!("VERSION = '{version}'\n")),
        (
            format!("{stem}.dist-info/METADATA"),
            format!("Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n{headers}"),
        ),
        (
            format!("{stem}.dist-info/WHEEL"),
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n".to_owned(),
        ),
        (format!("{stem}.dist-info/RECORD"), String::new()),
    ];
    for (path, text) in
        own.iter().map(|(path, text)| (path.as_str(), text.as_str())).chain(extra.iter().copied())
    {
        zip.start_file(path, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

/// Serves the package `answer`, whose install script would make the file `trap`. Gives the registry's URL.
pub(super) fn npm(trap: &Path) -> String {
    let scripts = json!({"postinstall": format!("touch {}", trap.display())});
    let mut manifest = json!({"name": "answer", "version": "1.0.0", "scripts": scripts});
    let source =
        Project::new().file("package.json", &manifest.to_string()).file("index.js", "module.exports = 42;");
    let packed = Run::of(source.program("npm").args(["pack", "--json", "--cache", "cache"])).exits(0).json();
    let tarball = fs::read(source.path("answer-1.0.0.tgz")).unwrap();

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    manifest["dist"] = json!({"tarball": format!("{url}/answer.tgz"), "integrity": packed[0]["integrity"]});
    let listing =
        json!({"name": "answer", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": manifest}})
            .to_string();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let (status, body) = match head.first().and_then(|line| line.split(' ').nth(1)) {
                Some("/answer") => (200, listing.as_bytes()),
                Some("/answer.tgz") => (200, &tarball[..]),
                _ => (404, &b"{}"[..]),
            };
            let head =
                format!("HTTP/1.1 {status} -\r\nconnection: close\r\ncontent-length: {}\r\n\r\n", body.len());
            let _ = stream.write_all(&[head.as_bytes(), body].concat());
        }
    });
    url
}
