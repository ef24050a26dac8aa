//! Connections and responses, as RFC 9110 and 9112 describe them.

use super::request::Request;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, SystemTime};

const MAX_CONNECTIONS: usize = 128;
/// A connection on which nothing moves for this long is closed.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// After the last response, at most this many bytes are read and dropped, until a pause this long.
const LINGER_BYTES: u64 = 1 << 20;
const LINGER_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) struct Response {
    pub status: &'static str,
    pub kind: &'static str,
    pub body: Vec<u8>,
    /// The methods that would have been answered.
    pub allow: Option<&'static str>,
}

impl Response {
    pub fn ok(kind: &'static str, body: Vec<u8>) -> Response {
        Response { status: "200 OK", kind, body, allow: None }
    }

    pub fn refusal(status: &'static str, why: &str) -> Response {
        Response { status, ..Response::ok("text/plain; charset=utf-8", format!("{why}\n").into()) }
    }
}

/// Answers requests for as long as the process runs, each connection on a thread of its own.
pub(super) fn serve(
    listener: TcpListener,
    answer: impl Fn(&Request) -> Response + Send + Sync + 'static,
) -> io::Result<()> {
    let answer = Arc::new(answer);
    let accept = move || {
        for stream in listener.incoming().flatten() {
            if Arc::strong_count(&answer) <= MAX_CONNECTIONS {
                let answer = Arc::clone(&answer);
                // If a connection fails or gets no thread, the page opens a new one.
                let _ = thread::Builder::new().spawn(move || serve_connection(&stream, &*answer));
            }
        }
    };
    thread::Builder::new().name("viewer".into()).spawn(accept).map(drop)
}

fn serve_connection(
    mut stream: &TcpStream,
    answer: &dyn Fn(&Request) -> Response,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(IDLE_TIMEOUT))?;
    stream.set_write_timeout(Some(IDLE_TIMEOUT))?;
    let mut reader = BufReader::new(stream);
    while !reader.fill_buf()?.is_empty() {
        let mut request = Request::default();
        let response = match request.read(&mut reader, &mut stream) {
            Ok(()) => answer(&request),
            Err(status) => {
                request.is_last = true;
                Response::refusal(status, "The request cannot be read.")
            }
        };
        stream.write_all(&encode(response, &request))?;
        if request.is_last {
            // Closing with unread input would reset the connection, and could lose the response.
            stream.shutdown(Shutdown::Write)?;
            stream.set_read_timeout(Some(LINGER_TIMEOUT))?;
            return io::copy(&mut reader.take(LINGER_BYTES), &mut io::sink()).map(drop);
        }
    }
    Ok(())
}

fn encode(Response { status, kind, body, allow }: Response, request: &Request) -> Vec<u8> {
    let allow = allow.map(|methods| format!("Allow: {methods}\r\n")).unwrap_or_default();
    let close = if request.is_last { "Connection: close\r\n" } else { "" };
    let (date, length) = (httpdate::fmt_http_date(SystemTime::now()), body.len());
    let head = format!(
        "HTTP/1.1 {status}\r\nDate: {date}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n\
         {allow}{close}Cache-Control: no-store\r\nReferrer-Policy: same-origin\r\n\
         X-Frame-Options: DENY\r\nX-Content-Type-Options: nosniff\r\n\
         Cross-Origin-Resource-Policy: same-origin\r\n\r\n"
    );
    [head.as_bytes(), if request.method == "HEAD" { &[] } else { &body }].concat()
}
