//! As much of HTTP/1.1 as a browser needs to talk to the viewer.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

/// The most bytes in a request's head, and in its body.
const MAX_REQUEST: u64 = 32 << 10;
const MAX_CONNECTIONS: usize = 128;
/// A connection on which nothing moves for this long is closed.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Request {
    pub method: String,
    pub path: String,
    pub host: Option<String>,
    pub origin: Option<String>,
    pub body: Vec<u8>,
}

pub(super) struct Response {
    pub status: &'static str,
    pub kind: &'static str,
    pub body: Vec<u8>,
}

impl Response {
    pub fn ok(kind: &'static str, body: Vec<u8>) -> Response {
        Response { status: "200 OK", kind, body }
    }

    pub fn refusal(status: &'static str, why: &str) -> Response {
        Response { status, kind: "text/plain; charset=utf-8", body: format!("{why}\n").into() }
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
        let Some(request) = read_request(&mut reader) else {
            return send(&mut stream, Response::refusal("400 Bad Request", "Malformed request."));
        };
        send(&mut stream, answer(&request))?;
    }
    Ok(())
}

fn read_request(reader: &mut impl BufRead) -> Option<Request> {
    let (mut head, mut limited) = (Vec::new(), reader.by_ref().take(MAX_REQUEST));
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        limited.read_until(b'\n', &mut head).ok().filter(|&count| count > 0)?;
    }
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed.parse(&head).ok().filter(httparse::Status::is_complete)?;
    let header = |name: &str| {
        let found = parsed.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).into_owned())
    };
    let length = header("content-length").map_or(Some(0), |length| length.parse().ok());
    let mut body = vec![0; length.filter(|&length| length <= MAX_REQUEST)? as usize];
    reader.read_exact(&mut body).ok()?;
    let (method, path) = (parsed.method?.into(), parsed.path?.into());
    Some(Request { method, path, host: header("host"), origin: header("origin"), body })
}

fn send(stream: &mut impl Write, Response { status, kind, body }: Response) -> io::Result<()> {
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\
         Cache-Control: no-store\r\nReferrer-Policy: same-origin\r\nX-Frame-Options: DENY\r\n\
         X-Content-Type-Options: nosniff\r\nCross-Origin-Resource-Policy: same-origin\r\n\r\n",
        body.len()
    );
    stream.write_all(&[head.into_bytes(), body].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use race_api::math::Random;

    const REQUEST: &[u8] = b"POST /a HTTP/1.1\r\nhOsT: b\r\nContent-Length: 2\r\n\r\n{}";

    #[test]
    fn a_request_is_read_whole_or_not_at_all() {
        let request = read_request(&mut { REQUEST }).unwrap();
        assert_eq!((request.host.as_deref(), &request.body[..]), (Some("b"), &b"{}"[..]));
        assert!((0..REQUEST.len()).all(|cut| read_request(&mut &REQUEST[..cut]).is_none()));
        assert!(read_request(&mut BufReader::new(io::repeat(b'a'))).is_none());
    }

    #[test]
    fn a_mutated_request_never_yields_more_than_was_sent() {
        let mut random = Random::new(1);
        for _ in 0..2000 {
            let mut bytes = REQUEST.to_vec();
            bytes[random.bits() as usize % REQUEST.len()] = random.bits() as u8;
            assert!(read_request(&mut &bytes[..]).is_none_or(|request| request.body.len() <= 2));
        }
    }
}
