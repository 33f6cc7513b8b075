//! A crate with what every agent has already: `serde` with `derive`, `serde_json` and `tokio`.

#[derive(serde::Serialize)]
struct Request {
    prompt: &'static str,
}

#[tokio::main]
async fn main() -> serde_json::Result<()> {
    println!("{}", serde_json::to_string(&Request { prompt: "Hello" })?);
    Ok(())
}
