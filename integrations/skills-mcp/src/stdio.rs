//! Serves one client over a pair of byte streams.

use std::io;
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::connection::Connection;
use crate::{Server, lines};

/// How long calls may go on once the input has ended. The official clients kill a server two seconds after they
/// close its input, and by then its scripts must be stopped and its workspace removed.
const GRACE: Duration = Duration::from_millis(1500);

impl Server {
    /// Serves the client that started this process, until it closes the standard input.
    ///
    /// Nothing else may write to the standard output meanwhile.
    ///
    /// # Errors
    /// If the handshake cannot be answered, or `upload_file` is the name of one of the runtime's tools.
    pub async fn serve_stdio(self) -> io::Result<()> {
        let (input, output) = rmcp::transport::io::stdio_pipes();
        self.serve_stream(input, output).await
    }

    /// [`serve_stdio`](Self::serve_stdio) over other streams, such as the halves of a Unix socket.
    ///
    /// # Errors
    /// If the handshake cannot be answered, or `upload_file` is the name of one of the runtime's tools.
    pub async fn serve_stream(
        self,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> io::Result<()> {
        let (ended, stop) = (CancellationToken::new(), CancellationToken::new());
        let server = self.finish()?;
        let lines = lines::transport(input, output, server.max_request_values, ended.clone());
        let connection = Connection::new(server);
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
