//! Pictures, from a file or a tool to the model.

use serde_json::{Value, json};
use skills_runtime::{
    Context, Guardrail, Image, ImageError, Scripts, SkillBuilder, SkillDiscoveryToolset, Tool, ToolOutput,
    Verdict, tool,
};

use crate::session::fixture::{Expect, after, assert_has, open, open_with, runtime};
use crate::support::{for_each_seed, set_of, skill};

/// The start of a file of each format, which is all that is read, for a picture one pixel high.
fn headers(width: u16) -> [(&'static str, Vec<u8>); 5] {
    let (big, little, less_one) = (width.to_be_bytes(), width.to_le_bytes(), (width - 1).to_le_bytes());
    let webp = |chunk: &[&[u8]]| [&b"RIFF\0\0\0\0WEBP"[..], &chunk.concat()].concat();
    [
        ("image/png", [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0"[..], &big, b"\0\0\0\x01"].concat()),
        ("image/jpeg", [&b"\xff\xd8\xff\xc4\0\x04\xff\xc0\xff\xff\xc2\0\x0b\x08\0\x01"[..], &big].concat()),
        ("image/webp", webp(&[b"VP8 \0\0\0\0\0\0\0\x9d\x01\x2a", &little, b"\x01\0"])),
        ("image/webp", webp(&[b"VP8L\0\0\0\0\x2f", &less_one, b"\0\0"])),
        ("image/webp", webp(&[b"VP8X\0\0\0\0\0\0\0\0", &less_one, b"\0\0\0\0"])),
    ]
}

const GIF: &[u8] = b"GIF89a\x01\0\x01\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0;";

fn png(width: u16) -> Vec<u8> {
    headers(width)[0].1.clone()
}

fn album() -> SkillBuilder {
    let album = skill("album").resource("a.dat", png(1)).resource("wide.png", png(8001));
    album.resource("a.gif", GIF).resource("text.png", "GIF89a is a format")
}

fn file(path: &str) -> Value {
    json!({"name": "album", "path": path})
}

fn pictures(output: &ToolOutput) -> Vec<&[u8]> {
    output.images().map(Image::bytes).collect()
}

#[test]
fn each_format_is_taken_up_to_the_providers_limits() {
    for (media_type, mut bytes) in headers(8000) {
        assert_eq!(Image::new(&bytes[..bytes.len() - 1]), Err(ImageError::Damaged), "{media_type}");
        bytes.resize(3_750_000, 0);
        assert_eq!(Image::new(bytes.clone()).unwrap().media_type(), media_type);
        bytes.push(0);
        assert_eq!(Image::new(bytes), Err(ImageError::TooManyBytes));
    }
    for (media_type, bytes) in headers(8001) {
        assert_eq!(Image::new(bytes), Err(ImageError::TooManyPixels), "{media_type}");
    }
    assert_eq!(Image::new(GIF), Err(ImageError::Gif));
    assert_eq!(Image::new("<svg/>"), Err(ImageError::UnknownFormat));
}

#[test]
fn a_damaged_header_is_taken_as_it_is_or_refused() {
    for_each_seed(500, |rng| {
        for (_, mut bytes) in headers(100) {
            let changed = rng.usize(..bytes.len());
            bytes[changed] = rng.u8(..);
            assert!(Image::new(bytes.clone()).map_or(true, |image| image.bytes() == bytes));
        }
    });
}

#[tokio::test]
async fn a_resource_is_shown_only_when_images_are_on() {
    for is_on in [true, false] {
        let toolset = SkillDiscoveryToolset::new(&set_of([album()])).with_images(is_on);
        let session = open(runtime([album()]).discovery(true).images(is_on)).await;
        for (path, is_picture, on, off) in [
            ("./a.dat", true, "attached image", "binary file"),
            ("wide.png", false, "longer than 8000 pixels", "binary file"),
            ("a.gif", false, "convert it to PNG", "binary file"),
            ("text.png", false, "a format", "a format"),
        ] {
            let output = toolset.call("load_skill_resource", &file(path));
            assert_eq!(session.call("load_skill_resource", file(path)).await.unwrap(), output);
            assert_has(output.text(), if is_on { on } else { off });
            assert_eq!(pictures(&output), Vec::from_iter((is_on && is_picture).then(|| png(1))));
        }
    }
}

#[tokio::test]
async fn a_file_in_the_workspace_is_shown() {
    let session = open(runtime([]).scripts(Scripts::unconfined()).workspace_tools(true).images(true)).await;
    let path = session.workspace().upload("a.png", png(2)).await.unwrap();
    assert_eq!(pictures(&session.call("read_file", json!({"path": path})).await.unwrap()), [png(2)]);
}

#[tokio::test]
async fn an_output_guardrail_sees_it_and_can_drop_it() {
    let sees = Guardrail::output("sees", |_, output: ToolOutput| async move {
        if output.images().len() == 1 { Verdict::allow() } else { Verdict::abort("no image") }
    });
    for (verdict, count) in [(Verdict::allow(), 1), (Verdict::replace("x"), 0), (Verdict::reject("x"), 0)] {
        let builder = runtime([album()]).discovery(true).images(true).guardrail_for_all(sees.clone());
        let session = open(builder.guardrail_for_all(after("last", verdict))).await;
        assert_eq!(session.call("load_skill_resource", file("a.dat")).await.unwrap().images().len(), count);
    }
}

/// Draws a chart.
#[tool]
fn chart(width: u16) -> Result<ToolOutput, ImageError> {
    Ok(ToolOutput::new("The chart").with_image(Image::new(png(width))?))
}

#[tokio::test]
async fn a_rust_tool_can_return_an_output() {
    let session = open_with(chart::tool()).await;
    let output = session.call("chart", json!({"width": 3})).await.unwrap();
    assert_eq!((output.text(), pictures(&output)), ("The chart", vec![&*png(3)]));
    assert_has(&session.error("chart", json!({"width": 9000})).await, "longer than");

    let fails =
        Tool::new("fails", "Fails.", |_: Context, (): ()| async { Ok::<_, String>(ToolOutput::error("no")) });
    let session = open_with(fails.max_retries(0)).await;
    assert_eq!(session.error("fails", json!({})).await, "no");
    assert_has(&session.error("fails", json!({})).await, "failed too often");
}
