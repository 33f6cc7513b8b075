//! The tools of another server, which is written with rmcp alone, in a session of ours.

use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ListToolsResult, PaginatedRequestParams,
};
use rmcp::service::{RequestContext, RunningService};
use rmcp::{ErrorData, RoleClient, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use skills_mcp::bridge_tools;
use skills_runtime::{Context, Session, SkillRuntime, SkillRuntimeBuilder, SkillSet, Tool, ToolAnnotations};

/// Lists one of its tools on each page. A call gets the `result` in its arguments, or else the name that was called.
struct Remote(Vec<model::Tool>);

impl ServerHandler for Remote {
    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let index: usize = page.and_then(|page| page.cursor).map_or(0, |cursor| cursor.parse().unwrap());
        let mut page = ListToolsResult::with_all_items(vec![self.0[index].clone()]);
        page.next_cursor = (index + 1 < self.0.len()).then(|| (index + 1).to_string());
        Ok(page)
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let result = call.arguments.unwrap().remove("result");
        let result = result.unwrap_or(json!({"content": [{"type": "text", "text": call.name}]}));
        if result["refuse"] == true {
            return Err(ErrorData::invalid_params("not today", None));
        }
        Ok(serde_json::from_value::<CallToolResult>(result).unwrap().into())
    }
}

fn listing(name: &str) -> Value {
    let properties = json!({"result": {"type": "object"}, "count": {"$ref": "#count"}});
    let definitions = json!({"count": {"$anchor": "count", "type": "integer", "minimum": 1}});
    json!({"name": name, "inputSchema": {"type": "object", "properties": properties, "$defs": definitions}})
}

async fn connect(tools: Value) -> RunningService<RoleClient, ()> {
    let (near, far) = tokio::io::duplex(4096);
    let remote = Remote(serde_json::from_value(tools).unwrap());
    tokio::spawn(async { remote.serve(far).await.unwrap().waiting().await });
    ().serve(near).await.unwrap()
}

async fn session(tools: Vec<Tool>) -> Session {
    let builder =
        tools.into_iter().fold(SkillRuntime::builder(&SkillSet::default()), SkillRuntimeBuilder::tool);
    builder.build().unwrap().session(Context::new()).await
}

#[tokio::test]
async fn each_tool_gets_a_legal_name_of_its_own_that_reaches_it() {
    let (long, longer) = ("x".repeat(100), "x".repeat(101));
    let mut originals = ["a.b", "a/b", "a_b", "issues.list", "3d", "天気", "天候", &long, &longer];
    originals.sort_unstable();
    let client = connect(originals.iter().chain(&["a_b"]).map(|name| listing(name)).collect()).await;
    for (prefix, expected) in
        [("", ["_3d", "a_b", "issues_list"]), ("my app", ["my_app_3d", "my_app_a_b", "my_app_issues_list"])]
    {
        let tools = bridge_tools(prefix, &client).await.unwrap();
        let names: Vec<String> = tools.iter().map(|tool| tool.name().to_owned()).collect();
        assert_eq!((names.len(), [&*names[0], &*names[3], &*names[4]]), (originals.len(), expected));
        let session = session(tools).await;
        for (name, original) in names.iter().zip(originals) {
            assert_eq!(session.call(name, json!({})).await.unwrap().text(), original);
        }
    }
}

#[tokio::test]
async fn a_tool_keeps_its_description_annotations_and_schema() {
    let mut find = listing("find");
    find["description"] = "Finds.".into();
    find["annotations"] = json!({"readOnlyHint": true, "openWorldHint": false});
    let client = connect(json!([find, listing("other")])).await;
    let tools = bridge_tools("", &client).await.unwrap();
    let hints = ToolAnnotations::new().with_read_only(true).with_open_world(false);
    assert_eq!((tools[0].spec().description(), tools[0].spec().annotations()), ("Finds.", Some(hints)));
    assert_eq!(tools[1].spec().annotations(), None);
    let answer = session(tools).await.call("find", json!({"count": 0})).await.unwrap();
    assert_eq!(answer.text(), "invalid arguments: count: must be at least 1");
}

#[tokio::test]
async fn results_and_errors_reach_the_model() {
    let client = connect(json!([listing("say")])).await;
    let session = session(bridge_tools("", &client).await.unwrap()).await;
    let text = |text| json!({"type": "text", "text": text});
    let image = |data| json!({"type": "image", "mimeType": "image/png", "data": data});
    let file = json!({"type": "resource", "resource": {"uri": "file:///a", "text": "A"}});
    let link = json!({"type": "resource_link", "uri": "file:///b", "name": "b"});
    for (result, expected) in [
        (
            json!({"content": [text("a"), image("iVBORw0KGgoAAAANSUhEUgAAAAEAAAAB"), text("b")]}),
            ("a\nb", 1, false),
        ),
        (
            json!({"content": [image("AAAA")]}),
            ("[An image cannot be shown: it is not a PNG, JPEG or WebP image.]", 0, false),
        ),
        (json!({"content": [file, link]}), ("[file:///a]\nA\n[b](file:///b)", 0, false)),
        (json!({"content": [text("One:")], "structuredContent": {"n": 1}}), ("One:\n{\"n\":1}", 0, false)),
        (json!({"content": [text("{\"n\": 1}")], "structuredContent": {"n": 1}}), ("{\"n\": 1}", 0, false)),
        (json!({"content": [text("no such issue")], "isError": true}), ("no such issue", 0, true)),
        (json!({"refuse": true}), ("not today", 0, true)),
    ] {
        let output = session.call("say", json!({"result": result})).await.unwrap();
        assert_eq!((output.text(), output.images().len(), output.is_error()), expected);
    }
    client.cancel().await.unwrap();
    let output = session.call("say", json!({})).await.unwrap();
    assert!(output.is_error() && output.text().contains("unknown"), "{output}");
}
