//! Reading a request, as RFC 9112 frames it.

use std::io::{BufRead, Read, Write};

/// The most bytes in a request's head, and in its body with any chunk markers and trailers.
const MAX_BYTES: u64 = 32 << 10;
const MAX_FIELDS: usize = 128;

/// The status of the response to a request that cannot be read.
type Status = &'static str;
const BAD_REQUEST: Status = "400 Bad Request";
const BODY_TOO_LARGE: Status = "413 Content Too Large";
const HEAD_TOO_LARGE: Status = "431 Request Header Fields Too Large";

#[derive(Default)]
pub(super) struct Request {
    pub method: String,
    pub path: String,
    pub host: Option<String>,
    pub origin: Option<String>,
    pub body: Vec<u8>,
    /// Whether the connection ends after the response.
    pub is_last: bool,
}

/// The header fields of a request.
struct Fields<'a>(&'a [httparse::Header<'a>]);

impl Fields<'_> {
    fn values(&self, name: &str) -> impl Iterator<Item = String> {
        let found = self.0.iter().filter(move |field| field.name.eq_ignore_ascii_case(name));
        found.map(|field| String::from_utf8_lossy(field.value).to_ascii_lowercase())
    }

    /// The value of a field that may be given only once, in lower case.
    fn single(&self, name: &str) -> Result<Option<String>, Status> {
        let mut values = self.values(name);
        let first = values.next();
        if values.next().is_some() { Err(BAD_REQUEST) } else { Ok(first) }
    }

    /// The items of a field that is a list, in lower case.
    fn list(&self, name: &str) -> Vec<String> {
        let items = |value: String| value.split(',').map(|it| it.trim().into()).collect::<Vec<_>>();
        self.values(name).flat_map(items).collect()
    }
}

/// How the end of a body is found.
#[derive(PartialEq)]
enum Framing {
    Length(u64),
    Chunked,
}

impl Request {
    /// Fills in a request. After an error the connection is of no more use, but `method` is set if it
    /// is known. `interim` is sent `100 Continue` if the client waits for that.
    pub fn read(
        &mut self,
        reader: &mut impl BufRead,
        interim: &mut impl Write,
    ) -> Result<(), Status> {
        let head = read_head(reader)?;
        let mut fields = [httparse::EMPTY_HEADER; MAX_FIELDS];
        let mut parsed = httparse::Request::new(&mut fields);
        let progress = parsed.parse(&head);
        self.method = parsed.method.unwrap_or_default().into();
        match progress {
            Ok(httparse::Status::Complete(_)) => {}
            Err(httparse::Error::TooManyHeaders) => return Err(HEAD_TOO_LARGE),
            _ => return Err(BAD_REQUEST),
        }
        let (fields, is_http_1_0) = (Fields(parsed.headers), parsed.version == Some(0));
        (self.host, self.origin) = (fields.single("host")?, fields.single("origin")?);
        if self.host.is_none() && !is_http_1_0 {
            return Err(BAD_REQUEST);
        }
        self.set_target(parsed.path.unwrap_or_default());
        self.is_last = is_http_1_0 || fields.list("connection").iter().any(|it| it == "close");

        let framing = framing(&fields, is_http_1_0)?;
        let expected = if is_http_1_0 { Vec::new() } else { fields.list("expect") };
        if expected.iter().any(|it| it != "100-continue") {
            return Err("417 Expectation Failed");
        }
        if !expected.is_empty() && framing != Framing::Length(0) {
            interim.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").or(Err(BAD_REQUEST))?;
        }
        match framing {
            Framing::Length(length) => read_exactly(reader, length, &mut self.body),
            Framing::Chunked => {
                let mut limited = reader.take(MAX_BYTES);
                let read = read_chunks(&mut limited, &mut self.body);
                read.map_err(|status| if limited.limit() == 0 { BODY_TOO_LARGE } else { status })
            }
        }
    }

    /// A target that is a whole URL overrides `Host`.
    fn set_target(&mut self, target: &str) {
        self.path = match target.split_once("://").filter(|_| !target.starts_with('/')) {
            Some((_, rest)) => {
                let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
                self.host = Some(host.to_ascii_lowercase());
                format!("/{path}")
            }
            None => target.into(),
        };
    }
}

fn read_head(reader: &mut impl BufRead) -> Result<Vec<u8>, Status> {
    let (mut head, mut limited) = (Vec::new(), reader.take(MAX_BYTES));
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        if limited.read_until(b'\n', &mut head).or(Err(BAD_REQUEST))? == 0 {
            return Err(if limited.limit() == 0 { HEAD_TOO_LARGE } else { BAD_REQUEST });
        }
        // Empty lines before a request are ignored.
        if matches!(&head[..], b"\r\n" | b"\n") {
            head.clear();
        }
    }
    Ok(head)
}

/// Refuses whatever a proxy could frame differently.
fn framing(fields: &Fields, is_http_1_0: bool) -> Result<Framing, Status> {
    let (codings, mut lengths) = (fields.list("transfer-encoding"), fields.list("content-length"));
    lengths.dedup();
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    match (&codings[..], &lengths[..]) {
        ([], []) => Ok(Framing::Length(0)),
        ([], [length]) if is_number(length) => {
            let length = length.parse().ok().filter(|&length| length <= MAX_BYTES);
            length.map(Framing::Length).ok_or(BODY_TOO_LARGE)
        }
        ([others @ .., last], []) if last == "chunked" && !is_http_1_0 => {
            if others.is_empty() {
                Ok(Framing::Chunked)
            } else {
                Err("501 Not Implemented")
            }
        }
        _ => Err(BAD_REQUEST),
    }
}

fn read_chunks(reader: &mut impl BufRead, body: &mut Vec<u8>) -> Result<(), Status> {
    loop {
        let line = read_line(reader)?;
        let size = match httparse::parse_chunk_size(&line) {
            Ok(httparse::Status::Complete((_, size))) if line[0].is_ascii_hexdigit() => size,
            _ => return Err(BAD_REQUEST),
        };
        match size {
            0 => break,
            1..=MAX_BYTES => read_exactly(reader, size, body)?,
            _ => return Err(BODY_TOO_LARGE),
        }
        if read_line(reader)? != b"\r\n" {
            return Err(BAD_REQUEST);
        }
    }
    // Trailer fields are dropped.
    while read_line(reader)? != b"\r\n" {}
    Ok(())
}

/// A line with its CR LF.
fn read_line(reader: &mut impl BufRead) -> Result<Vec<u8>, Status> {
    let mut line = Vec::new();
    reader.read_until(b'\n', &mut line).or(Err(BAD_REQUEST))?;
    if line.ends_with(b"\r\n") { Ok(line) } else { Err(BAD_REQUEST) }
}

fn read_exactly(reader: &mut impl Read, length: u64, body: &mut Vec<u8>) -> Result<(), Status> {
    let count = reader.take(length).read_to_end(body).or(Err(BAD_REQUEST))?;
    if count as u64 == length { Ok(()) } else { Err(BAD_REQUEST) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use race_api::math::Random;
    use std::io::{self, BufReader};

    const REQUESTS: [&[u8]; 2] = [
        b"POST /a HTTP/1.1\r\nhOsT: b\r\nContent-Length: 2\r\n\r\n{}",
        b"\r\nPOST /a HTTP/1.1\r\nHost: b\r\nTransfer-Encoding: Chunked\r\n\r\n\
          1;c=d\r\n{\r\n1\r\n}\r\n0\r\nE: f\r\n\r\n",
    ];

    fn read(mut reader: impl BufRead) -> Result<Request, Status> {
        let mut request = Request::default();
        request.read(&mut reader, &mut io::sink()).map(|()| request)
    }

    #[test]
    fn a_request_is_read_whole_or_not_at_all() {
        for bytes in REQUESTS {
            let request = read(bytes).unwrap();
            assert_eq!((request.host.as_deref(), &request.body[..]), (Some("b"), &b"{}"[..]));
            assert!((0..bytes.len()).all(|cut| read(&bytes[..cut]).is_err()));
        }
        assert_eq!(read(BufReader::new(io::repeat(b'a'))).err(), Some(HEAD_TOO_LARGE));
    }

    #[test]
    fn a_mutated_request_never_yields_more_than_was_sent() {
        let mut random = Random::new(1);
        for request in REQUESTS.repeat(1000) {
            let mut bytes = request.to_vec();
            bytes[random.bits() as usize % request.len()] = random.bits() as u8;
            assert!(read(&bytes[..]).ok().is_none_or(|it| it.body.len() < request.len() / 2));
        }
    }

    #[test]
    fn unclear_or_excessive_framing_is_refused() {
        let endless = format!("Transfer-Encoding: chunked\r\n\r\n{}", "1\r\na\r\n".repeat(9000));
        for (rest, status) in [
            ("Content-Length: 1\r\nContent-Length: 2", "400"),
            ("Content-Length: +1", "400"),
            ("Content-Length: 99999999999999999999", "413"),
            ("Content-Length: 5\r\nTransfer-Encoding: chunked", "400"),
            ("Transfer-Encoding: chunked, gzip", "400"),
            ("Transfer-Encoding: gzip, chunked", "501"),
            ("Transfer-Encoding: chunked\r\n\r\nffffffffffffffff", "413"),
            (&endless, "413"),
            ("Host: c", "400"),
            ("Expect: more", "417"),
        ] {
            let text = format!("POST / HTTP/1.1\r\nHost: b\r\n{rest}\r\n\r\n0\r\n\r\n");
            assert_eq!(read(text.as_bytes()).err().map(|it| &it[..3]), Some(status), "{rest:.60}");
        }
        let old = b"POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n";
        assert_eq!(read(&old[..]).err(), Some(BAD_REQUEST));
    }
}
