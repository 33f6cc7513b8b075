//! ZIPs as tools make them, and as they must not be.

use std::io::Cursor;

use skills_agentkit_mock::{SPACE, zip_of};
use skills_runtime::{Loader, Resource, Skill, Source, SourceError};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{assert_fails, mock, space};

const DOCUMENT: &str = "---\nname: tides\ndescription: Tides.\n---\nRead [the table](data/é.txt).";

fn zip(prefix: &str, more: &[&str]) -> Vec<u8> {
    let data = Resource::new(format!("{prefix}data/é.txt"), "high").executable();
    let own = [Resource::new(format!("{prefix}SKILL.md"), DOCUMENT), data];
    zip_of(own.into_iter().chain(more.iter().map(|&path| Resource::new(path, "more"))))
}

async fn load(zip: Vec<u8>) -> Result<Skill, SourceError> {
    let mock = mock();
    mock.publish_zip(SPACE, "tides", "Tides.", zip);
    space(&mock).load_skill("tides").await
}

/// `zip` with each of its files declared to be of this size.
fn declaring(size: u64, mut zip: Vec<u8>) -> Vec<u8> {
    for (signature, offset) in [(b"PK\x01\x02", 24), (b"PK\x03\x04", 22)] {
        for start in (0..zip.len()).filter(|&start| zip[start..].starts_with(signature)).collect::<Vec<_>>() {
            zip[start + offset..][..4].copy_from_slice(&size.to_le_bytes()[..4]);
        }
    }
    zip
}

#[tokio::test]
async fn the_skill_is_the_shallowest_folder_with_a_skill_file() {
    for (prefix, more) in [
        ("", &[][..]),
        ("./", &[]),
        (r"tides\", &[]),
        ("tides-1.2/", &["__MACOSX/SKILL.md", "README.md"]),
        ("a/b/", &["c/d/e/SKILL.md"]),
    ] {
        let skill = load(zip(prefix, more)).await.unwrap();
        assert_eq!(
            skill.resources().collect::<Vec<_>>(),
            [&Resource::new("data/é.txt", "high").executable()]
        );
    }
    assert_fails(load(zip("a/", &["b/SKILL.md"])).await, "more than one skill");
    assert_fails(load(zip_of([Resource::new("README.md", "")])).await, "no SKILL.md");
}

#[tokio::test]
async fn a_path_that_leaves_the_folder_is_refused() {
    for path in ["../x", "tides/../../x", "/etc/x", r"..\x", r"\x", r"C:\x", "C:x"] {
        assert_fails(load(zip("tides/", &[path])).await, "leaves the skill's folder");
    }
    let mut linking = ZipWriter::new_append(Cursor::new(zip("", &[]))).unwrap();
    linking.add_symlink("link", "../x", SimpleFileOptions::default()).unwrap();
    assert_fails(load(linking.finish().unwrap().into_inner()).await, "symbolic link");
    assert_fails(load(zip("", &["./SKILL.md"])).await, "clashes");
}

#[tokio::test]
async fn the_limits_hold_before_and_while_it_is_inflated() {
    let numbered = |count: usize| {
        let mut zip = ZipWriter::new_append(Cursor::new(zip("", &[]))).unwrap();
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        (2..count).for_each(|number| zip.start_file(number, stored).unwrap());
        zip.finish().unwrap().into_inner()
    };
    assert_fails(load(numbered(Loader::MAX_SKILL_FILES + 1)).await, "over 10000 files");
    assert_fails(load(zip("", &[&"a".repeat(1025)])).await, "longer than 1024 bytes");
    assert_fails(load(declaring(Loader::MAX_FILE_BYTES + 1, zip("", &[]))).await, "larger than 67108864");
    assert_fails(load(declaring(Loader::MAX_FILE_BYTES, numbered(17))).await, "bytes in all");
    assert_fails(load(declaring(10, zip("", &[]))).await, "is refused: \"SKILL.md\"");
}

#[tokio::test]
async fn the_loaders_checks_and_options_apply() {
    assert_fails(load(zip("", &[".env"])).await, "[secret-file]");
    let renamed = zip_of([Resource::new("SKILL.md", "---\nname: waves\ndescription: Waves.\n---")]);
    assert_fails(load(renamed).await, "[name-mismatch]");

    let mock = mock();
    mock.publish_zip(SPACE, "tides", "Tides.", zip_of([Resource::new("SKILL.md", DOCUMENT)]));
    assert_fails(space(&mock).load_skill("tides").await, "[broken-link]");
    let lenient = space(&mock).loader(Loader::new().allow("broken-link"));
    assert_eq!(lenient.load_skill("tides").await.unwrap().source(), DOCUMENT);
}

#[tokio::test]
async fn a_damaged_zip_is_an_error_or_has_the_right_bytes() {
    let (mock, mut rng, whole) = (mock(), fastrand::Rng::with_seed(6), zip("", &[]));
    let space = space(&mock);
    for _ in 0..150 {
        let mut damaged = whole.clone();
        damaged[rng.usize(..whole.len())] = rng.u8(..);
        damaged.truncate(rng.usize(..whole.len() * 5));
        mock.publish_zip(SPACE, "tides", "Tides.", damaged);
        space.refresh().await.unwrap();
        match space.load_skill("tides").await {
            Ok(skill) => assert_eq!(skill.resource("data/é.txt").unwrap().bytes(), b"high"),
            Err(error) => assert!(!error.to_string().contains("panic"), "{error}"),
        }
    }
}
