//! The host's files that every sandboxed program can read.

use std::fs;
use std::path::{Path, PathBuf};

const PROGRAMS: &[&str] = &["/bin", "/sbin", "/lib", "/lib32", "/lib64", "/usr", "/nix/store"];

/// What common programs need of `/etc`, on the main distributions. The rest may hold the host's secrets.
const SETTINGS: &[&str] = &[
    // The C library and the system's links.
    "alternatives",
    "group",
    "hosts",
    "ld.so.cache",
    "localtime",
    "nsswitch.conf",
    "os-release",
    "passwd",
    "protocols",
    "services",
    // Certificates, and no private keys.
    "ca-certificates/extracted",
    "crypto-policies",
    "pki/ca-trust",
    "pki/java",
    "pki/tls/cert.pem",
    "pki/tls/certs",
    "pki/tls/openssl.cnf",
    "ssl/ca-bundle.pem",
    "ssl/cert.pem",
    "ssl/certs",
    "ssl/openssl.cnf",
    // Documents and languages.
    "R",
    "fonts",
    "ghostscript",
    "libreoffice",
    "matplotlibrc",
    "mime.types",
    "papersize",
    "texmf",
];

/// The starts of further names in `/etc`, which go on with a version or the like.
const SETTINGS_PREFIXES: &[&str] = &["ImageMagick", "chromium", "java", "ld-musl-", "python3."];

/// How names are looked up on the network.
const NETWORK_SETTINGS: &[&str] = &["gai.conf", "host.conf", "resolv.conf"];

/// What Python, pip, Perl and `file` can do without, but fail on if it exists and cannot be read, as
/// under Landlock. bubblewrap leaves these out, since each mount slows every call.
pub(super) const OPTIONAL_SETTINGS: [&str; 7] = [
    "/etc/apache2/mime.types",
    "/etc/debian_version",
    "/etc/httpd/conf/mime.types",
    "/etc/magic",
    "/etc/perl",
    "/etc/redhat-release",
    "/etc/system-release",
];

/// Some of them are links, and some do not exist.
pub(super) fn paths(has_network: bool) -> Vec<PathBuf> {
    let etc = Path::new("/etc");
    let named = SETTINGS.iter().chain(NETWORK_SETTINGS.iter().filter(|_| has_network));
    let prefixed = fs::read_dir(etc).into_iter().flatten().flatten().filter(|entry| {
        SETTINGS_PREFIXES.iter().any(|prefix| entry.file_name().to_string_lossy().starts_with(prefix))
    });
    let settings = named.map(|name| etc.join(name)).chain(prefixed.map(|entry| entry.path()));
    PROGRAMS.iter().map(PathBuf::from).chain(settings).collect()
}
