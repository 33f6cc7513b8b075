//! Skills from a server on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use skills_runtime::{Loader, Skill, UrlError, UrlLoader};

use super::fixture::{document, rules};

struct Server {
    url: String,
    /// The head of each request, in lowercase.
    requests: Receiver<String>,
}

/// Sends each of `answers` on one connection, as it is.
fn serve(answers: impl IntoIterator<Item = String, IntoIter: Send + 'static>) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/research/SKILL.md", listener.local_addr().unwrap());
    let (answers, (log, requests)) = (answers.into_iter(), mpsc::channel());
    thread::spawn(move || {
        for (answer, stream) in answers.zip(listener.incoming()) {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            // The test, or the client, may have lost interest.
            let _ = log.send(head.join("\n").to_lowercase());
            let _ = stream.write_all(answer.as_bytes());
        }
    });
    Server { url, requests }
}

fn answer(head: &str, body: &str) -> String {
    format!("HTTP/1.1 {head}\r\nConnection: close\r\n\r\n{body}")
}

fn research() -> String {
    answer("200 OK", &document("research", "", "Cite."))
}

fn redirect(to: &str) -> String {
    answer(&format!("302 Found\r\nLocation: {to}"), "")
}

async fn fetch(answers: impl Into<Vec<String>>) -> Result<Skill, UrlError> {
    Skill::from_url(serve(answers.into()).url).await
}

#[tokio::test]
async fn a_file_from_windows_loads_whatever_its_type_and_folder() {
    let text = "\u{feff}---\r\nname: other\r\ndescription: x\r\n---\r\nOne.\r\nTwo.\r\n";
    let skill = fetch([answer("200 OK\r\nContent-Type: text/html", text)]).await.unwrap();
    assert_eq!((skill.name(), skill.instructions(), skill.source()), ("other", "One.\nTwo.", text));
}

#[tokio::test]
async fn the_file_is_checked_but_a_link_is_only_a_warning() {
    let linked = answer("200 OK", &document("research", "", "See [this](style.md)."));
    let server = serve([linked.clone(), linked]);
    assert_eq!(rules(&UrlLoader::new().load(&server.url).await.unwrap().1), ["broken-link"]);
    let strict = UrlLoader::new().loader(Loader::new().deny("broken-link"));
    assert!(matches!(strict.load(&server.url).await, Err(UrlError::Load(_))));

    let Err(UrlError::Load(error)) = fetch([answer("200 OK", "")]).await else { panic!("loaded") };
    assert_eq!(rules(error.diagnostics()), ["missing-frontmatter"]);
}

#[tokio::test]
async fn credentials_stay_with_their_origin() {
    let other = serve([research()]);
    let first = serve([redirect("/moved"), redirect(&other.url)]);
    let url = format!("{}?token=secret", first.url.replace("//", "//user:secret@"));
    let loader = UrlLoader::new().header("X-Api-Key", "secret");
    assert_eq!(loader.load(url).await.unwrap().0.instructions(), "Cite.");

    for request in [first.requests.recv().unwrap(), first.requests.recv().unwrap()] {
        assert!(request.contains("x-api-key: secret") && request.contains("authorization"), "{request}");
    }
    let request = other.requests.recv().unwrap();
    assert!(!request.contains("secret") && !request.contains("authorization"), "{request}");
    assert!(!format!("{loader:?}").contains("secret"));
}

#[tokio::test]
async fn redirects_are_limited() {
    let after = |hops| fetch([vec![redirect("again"); hops], vec![research()]].concat());
    assert!(after(5).await.is_ok());
    assert_eq!(after(6).await.unwrap_err().to_string(), "a redirect was refused: there were more than 5");
    assert!(matches!(fetch([redirect("data:,text")]).await, Err(UrlError::Redirect(_))));
}

#[tokio::test]
async fn size_is_limited_whether_or_not_it_is_announced() {
    let mut text = document("research", "", "");
    text += &"x".repeat((1 << 20) - text.len());
    assert!(fetch([answer("200 OK", &text)]).await.is_ok());
    assert!(matches!(fetch([answer("200 OK", &(text + "x"))]).await, Err(UrlError::TooLarge)));
    let announced = answer("200 OK\r\nContent-Length: 1048577", "");
    assert!(matches!(fetch([announced]).await, Err(UrlError::TooLarge)));
}

#[tokio::test(start_paused = true)]
async fn time_is_limited() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let loader = UrlLoader::new().timeout(Duration::from_secs(7));
    let error = loader.load(format!("http://{}", silent.local_addr().unwrap())).await.unwrap_err();
    assert_eq!(error.to_string(), "the download timed out after 7s");
}

#[tokio::test]
async fn a_bad_answer_gets_a_plain_message() {
    let page = "\n<!DOCTYPE html><title>Sign in</title>";
    let cut = answer("200 OK\r\nContent-Length: 999", &document("research", "", "Half"));
    for (answer, message) in [
        (answer("404 Gone fishing", page), "the server answered 404 Not Found"),
        (answer("599 Odd", ""), "the server answered 599"),
        (answer("302 Found", ""), "the server answered 302 Found"),
        (answer("200 OK", page), "the URL gives an HTML page; use that of the raw `SKILL.md`"),
    ] {
        assert_eq!(fetch([answer]).await.unwrap_err().to_string(), message);
    }
    for answer in [cut, String::new()] {
        let error = Skill::from_url(serve([answer]).url + "?token=secret").await.unwrap_err();
        assert!(matches!(error, UrlError::Connection(_)) && !format!("{error:?}").contains("secret"));
    }
}

#[tokio::test]
async fn a_malformed_request_is_not_sent() {
    for url in ["", "skills/weather", "data:,text"] {
        assert!(matches!(Skill::from_url(url).await, Err(UrlError::InvalidRequest(_))));
    }
    let server = serve([research()]);
    let error = UrlLoader::new().header("X-Key", "secret\r\nX-More: 1").load(&server.url).await.unwrap_err();
    assert_eq!(error.to_string(), "the header `X-Key` is malformed");
    assert!(server.requests.try_recv().is_err());
}
