//! Serves one client over a pair of byte streams.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::runtime::{Builder, Runtime};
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
    /// Nothing else may write to the standard output meanwhile. The files that calls make in `outputs` are copied to a
    /// temporary folder that outlives the server.
    ///
    /// A message may have up to 16 MiB. Once the standard input closes, running calls get 1.5 seconds to finish.
    ///
    /// # Errors
    /// If the handshake cannot be answered, or `upload_file` is the name of one of the runtime's tools.
    pub async fn serve_stdio(mut self) -> io::Result<()> {
        self.saves_outputs = true;
        let (input, output) = rmcp::transport::io::stdio_pipes();
        let threads = Some(Builder::new_current_thread().build()?);
        self.serve_stream(Detached { input, threads }, output).await
    }

    /// [`serve_stdio`](Self::serve_stdio) over other streams, such as the halves of a Unix socket.
    ///
    /// The client may be on another machine, so it gets only links to the files in `outputs`.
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

/// An input whose blocking reads run on threads that nothing waits for.
///
/// A read of a terminal or a socket cannot be cancelled, so the program's own runtime would wait for it when it shuts
/// down. A time limit on that shutdown is no cure, since it would also interrupt the deletion of a large workspace.
struct Detached<R> {
    input: R,
    threads: Option<Runtime>,
}

impl<R: AsyncRead + Unpin> AsyncRead for Detached<R> {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Self { input, threads } = self.get_mut();
        let _entered = threads.as_ref().map(Runtime::enter);
        Pin::new(input).poll_read(context, buffer)
    }
}

impl<R> Drop for Detached<R> {
    fn drop(&mut self) {
        if let Some(threads) = self.threads.take() {
            threads.shutdown_background();
        }
    }
}
