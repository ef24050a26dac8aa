//! The address under which a reverse proxy, such as a notebook host's, shows the viewer.

/// Where the browser finds the server's root.
#[derive(Debug, PartialEq)]
pub(super) struct Proxy {
    /// As a browser sends it: in lower case, and without the scheme's default port.
    pub origin: String,
    /// The path, without a slash at its end.
    pub prefix: String,
    default_port: &'static str,
}

impl Proxy {
    /// Reads a URL in which `{port}` stands for the server's port.
    pub fn parse(template: &str, port: u16) -> Result<Proxy, String> {
        let url = template.trim().replace("{port}", &port.to_string());
        let parts = url.split_once("://").and_then(|(scheme, rest)| {
            let scheme = scheme.to_ascii_lowercase();
            let default_port = match scheme.as_str() {
                "http" => ":80",
                "https" => ":443",
                _ => return None,
            };
            let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            let host = host.strip_suffix(default_port).unwrap_or(host).to_ascii_lowercase();
            let is_host =
                host.bytes().all(|it| it.is_ascii_alphanumeric() || b"-._:[]".contains(&it));
            let is_path = path.bytes().all(|it| it.is_ascii_graphic() && !b"?#{}".contains(&it));
            (!host.is_empty() && is_host && is_path).then(|| Proxy {
                origin: format!("{scheme}://{host}"),
                prefix: path.trim_end_matches('/').into(),
                default_port,
            })
        });
        parts.ok_or_else(|| {
            format!(
                "`{template}` is no address of a proxy; write it in ASCII and without a query, as \
                 in https://example.org/proxy/{{port}}/"
            )
        })
    }

    /// Whether a request's `Host`, in lower case, is the proxy's.
    pub fn is_host(&self, host: &str) -> bool {
        let host = host.strip_suffix(self.default_port).unwrap_or(host);
        self.origin.split_once("://").is_some_and(|(_, own)| own == host)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_a_browser_would_write_it() {
        let proxy = Proxy::parse("HTTPS://{port}.Hub.example:443/User/{port}/", 81).unwrap();
        assert_eq!((&*proxy.origin, &*proxy.prefix), ("https://81.hub.example", "/User/81"));
        assert!(proxy.is_host("81.hub.example:443") && !proxy.is_host("81.hub.example:80"));
        for bad in ["hub.example", "ftp://a", "https:///a", "https://a@b", "https://a/{{port}}"] {
            assert!(Proxy::parse(bad, 81).is_err(), "{bad}");
        }
    }
}
