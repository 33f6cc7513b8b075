//! The transport over byte streams, a message to a line: rmcp's, with checks of ours around it.

use std::io::{self, Cursor};

use futures_util::stream;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH};
use rmcp::{ErrorData, RoleServer};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, BufReader};
use tokio::sync::mpsc;
use tokio_util::io::StreamReader;
use tokio_util::sync::CancellationToken;

use crate::message::{drop_null_arguments, has_more_values, too_many_values};

/// Cancels `ended` at the end of the input.
pub(crate) fn transport(
    input: impl AsyncRead + Send + Unpin + 'static,
    output: impl AsyncWrite + Send + Unpin + 'static,
    max_values: usize,
    ended: CancellationToken,
) -> impl Transport<RoleServer, Error = io::Error> + 'static {
    let (refuse, refusals) = mpsc::channel(1);
    let checked =
        stream::try_unfold((BufReader::new(input), refuse), move |(mut input, refuse)| async move {
            // A line over rmcp's limit is passed on in pieces, and rmcp refuses it.
            let (mut line, longest) = (Vec::new(), DEFAULT_MAX_LINE_LENGTH + 1);
            let length = (&mut input).take(longest as u64).read_until(b'\n', &mut line).await?;
            if length < longest && has_more_values(&line, max_values) {
                let _ = refuse.send(refusal(&line, max_values)).await;
                line = b"\n".into();
            }
            io::Result::Ok((length > 0).then_some((Cursor::new(line), (input, refuse))))
        });
    let inner = AsyncRwTransport::new_server(StreamReader::new(Box::pin(checked)), output);
    Lines { inner, refusals, is_initialized: false, ended }
}

struct Lines<T> {
    inner: T,
    /// The answers to lines that rmcp was not given.
    refusals: mpsc::Receiver<ServerJsonRpcMessage>,
    is_initialized: bool,
    ended: CancellationToken,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Lines<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let message = tokio::select! {
                biased;
                Some(refusal) = self.refusals.recv() => {
                    // In a task, since rmcp may drop this future at any time.
                    tokio::spawn(self.inner.send(refusal));
                    continue;
                }
                message = self.inner.receive() => message,
            };
            match &message {
                None => self.ended.cancel(),
                Some(JsonRpcMessage::Request(request)) => {
                    self.is_initialized |= matches!(request.request, ClientRequest::InitializeRequest(_));
                }
                // Before the handshake, rmcp would treat a response as fatal.
                Some(JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)) if !self.is_initialized => {
                    continue;
                }
                Some(_) => {}
            }
            return message.map(|message| repaired(&message).unwrap_or(message));
        }
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.inner.close().await
    }
}

fn refusal(line: &[u8], max_values: usize) -> ServerJsonRpcMessage {
    /// The rest of the message is skipped, and takes no memory.
    #[derive(serde::Deserialize)]
    struct Envelope {
        id: RequestId,
    }

    let id = serde_json::from_slice(line).ok().map(|Envelope { id }| id);
    ServerJsonRpcMessage::error(ErrorData::invalid_request(too_many_values(max_values), None), id)
}

/// The repaired form of a tool call that rmcp could not decode, and so took for a custom request.
fn repaired(message: &ClientJsonRpcMessage) -> Option<ClientJsonRpcMessage> {
    let JsonRpcMessage::Request(request) = message else { return None };
    let ClientRequest::CustomRequest(_) = request.request else { return None };
    let mut message = serde_json::to_value(message).ok()?;
    drop_null_arguments(&mut message).then(|| serde_json::from_value(message).ok())?
}
