//! Small HTTP servers on the loopback, with and without TLS.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{IpAddr, Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

pub(super) const ADDRESS: IpAddr = IpAddr::V4(Ipv4Addr::new(127, 0, 0, 2));

pub(super) static AUTHORITY: LazyLock<CertifiedIssuer<'static, KeyPair>> = LazyLock::new(|| {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, "The tests");
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
});

/// Is given a request's head and body, and writes the whole answer.
pub(super) trait Handler: Fn(&str, &mut dyn Write) -> io::Result<()> + Send + Sync + 'static {}
impl<F: Fn(&str, &mut dyn Write) -> io::Result<()> + Send + Sync + 'static> Handler for F {}

pub(super) struct Server {
    name: &'static str,
    pub(super) port: u16,
    is_tls: bool,
    seen: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub(super) fn tls(name: &'static str, handler: impl Handler) -> Self {
        let key = KeyPair::generate().unwrap();
        let certificate =
            CertificateParams::new([name.to_owned()]).unwrap().signed_by(&key, &AUTHORITY).unwrap();
        let config = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![certificate.into()], PrivatePkcs8KeyDer::from(key.serialize_der()).into());
        Self::start(name, ADDRESS, Some(Arc::new(config.unwrap())), handler)
    }

    pub(super) fn plain(name: &'static str, handler: impl Handler) -> Self {
        Self::start(name, ADDRESS, None, handler)
    }

    pub(super) fn localhost(handler: impl Handler) -> Self {
        Self::start("localhost", Ipv4Addr::LOCALHOST.into(), None, handler)
    }

    fn start(
        name: &'static str,
        address: IpAddr,
        tls: Option<Arc<ServerConfig>>,
        handler: impl Handler,
    ) -> Self {
        let (seen, is_tls) = (Arc::<Mutex<Vec<String>>>::default(), tls.is_some());
        let log = Arc::clone(&seen);
        let handler = move |request: &str, to: &mut dyn Write| {
            log.lock().unwrap().push(request.to_owned());
            handler(request, to)
        };
        let port = listen(address, move |stream| match &tls {
            Some(tls) => {
                serve(StreamOwned::new(ServerConnection::new(Arc::clone(tls)).unwrap(), stream), &handler)
            }
            None => serve(stream, &handler),
        });
        Self { name, port, is_tls, seen }
    }

    pub(super) fn host(&self) -> String {
        format!("{}:{}", self.name, self.port)
    }

    pub(super) fn address(&self) -> String {
        format!("{ADDRESS}:{}", self.port)
    }

    pub(super) fn url(&self) -> String {
        format!("{}://{}/", if self.is_tls { "https" } else { "http" }, self.host())
    }

    /// The requests since this was last asked.
    pub(super) fn seen(&self) -> Vec<String> {
        self.seen.lock().unwrap().drain(..).collect()
    }
}

/// Gives each connection to `handle` on a thread of its own, and returns the port.
pub(super) fn listen(
    address: IpAddr,
    handle: impl Fn(TcpStream) -> io::Result<()> + Send + Sync + 'static,
) -> u16 {
    let (listener, handle) = (TcpListener::bind((address, 0)).unwrap(), Arc::new(handle));
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let handle = Arc::clone(&handle);
            thread::spawn(move || stream.set_nodelay(true).and_then(|()| handle(stream)));
        }
    });
    port
}

fn serve(stream: impl Read + Write, handler: &impl Handler) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    loop {
        let mut request = read_until(&mut stream, "\r\n\r\n")?;
        if header(&request, "transfer-encoding").is_some() {
            request += &read_until(&mut stream, "0\r\n\r\n")?;
        } else if let Some(length) = header(&request, "content-length") {
            (&mut stream).take(length.parse().unwrap()).read_to_string(&mut request)?;
        }
        handler(&request, stream.get_mut())?;
        stream.get_mut().flush()?;
    }
}

pub(super) fn read_until(stream: &mut impl BufRead, end: &str) -> io::Result<String> {
    let mut text = String::new();
    while !text.ends_with(end) {
        if stream.read_line(&mut text)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(text)
}

pub(super) fn header(request: &str, name: &str) -> Option<String> {
    let mut headers = request.lines().filter_map(|line| line.split_once(": "));
    headers.find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value.to_owned())
}

/// `head` is the status, and any headers on lines after it.
pub(super) fn answer(to: &mut dyn Write, head: &str, body: &str) -> io::Result<()> {
    to.write_all(format!("HTTP/1.1 {head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
}

pub(super) fn reached(_: &str, to: &mut dyn Write) -> io::Result<()> {
    answer(to, "200 OK", "REACHED")
}

pub(super) fn echo(request: &str, to: &mut dyn Write) -> io::Result<()> {
    answer(to, "200 OK", request)
}
