//! Serves one client over a pair of byte streams, a message to a line.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, ProtocolVersion, ServerJsonRpcMessage,
};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleServer, ServiceExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::connection::Connection;
use crate::{Server, lenient};

/// How long calls may go on once the input has ended. The official clients kill a server two seconds after they
/// close its input, and by then its scripts must be stopped and its workspace removed.
const GRACE: Duration = Duration::from_millis(1500);

impl Server {
    /// Serves the client that started this process, until it closes the standard input.
    ///
    /// Nothing else may write to the standard output meanwhile.
    ///
    /// # Errors
    /// If the handshake cannot be answered.
    pub async fn serve_stdio(self) -> io::Result<()> {
        let (input, output) = rmcp::transport::io::stdio_pipes();
        self.serve_stream(input, output).await
    }

    /// [`serve_stdio`](Self::serve_stdio) over other streams, such as the halves of a Unix socket.
    ///
    /// # Errors
    /// If the handshake cannot be answered.
    pub async fn serve_stream(
        self,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> io::Result<()> {
        let (ended, stop) = (CancellationToken::new(), CancellationToken::new());
        let lines = Lines { inner: AsyncRwTransport::new_server(input, output), ended: ended.clone() };
        let connection = Connection::new(Arc::new(self), ProtocolVersion::KNOWN_VERSIONS);
        let service = match connection.serve_with_ct(lines, stop.clone()).await {
            Ok(service) => service,
            Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
            Err(error) => return Err(io::Error::other(error)),
        };
        let _deadline = AbortOnDropHandle::new(tokio::spawn(async move {
            ended.cancelled().await;
            tokio::time::sleep(GRACE).await;
            stop.cancel();
        }));
        service.waiting().await?;
        Ok(())
    }
}

/// Wraps rmcp's transport to tolerate more kinds of message, and to signal the end of the input.
struct Lines<T> {
    inner: T,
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
        while let Some(message) = self.inner.receive().await {
            // This server sends no requests, so responses are dropped. Before the handshake, rmcp would treat one as
            // fatal.
            if matches!(message, JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_)) {
                return Some(repaired(&message).unwrap_or(message));
            }
        }
        self.ended.cancel();
        None
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.inner.close().await
    }
}

/// A request that rmcp could not decode reaches here as a custom one.
fn repaired(message: &ClientJsonRpcMessage) -> Option<ClientJsonRpcMessage> {
    let JsonRpcMessage::Request(request) = message else { return None };
    let ClientRequest::CustomRequest(_) = request.request else { return None };
    let mut message = serde_json::to_value(message).ok()?;
    lenient::drop_null_arguments(&mut message).then(|| serde_json::from_value(message).ok())?
}
