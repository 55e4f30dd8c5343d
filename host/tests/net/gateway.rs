//! A router's UPnP side, on loopback. `HARDPOINT_GATEWAY` or `Mapping::ask_at` points a test at it.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

const SERVICE: &str = "urn:schemas-upnp-org:service:WANIPConnection:1";
/// From a range that is kept for documentation. It is only ever text.
pub const OUTSIDE: &str = "203.0.113.7";

#[derive(Default)]
pub struct Router {
    pub outside: String,
    /// By outside port: the inside address, and the lease in seconds.
    pub forwarded: BTreeMap<u16, (String, u32)>,
    /// How many times it has been asked to forward a port.
    pub asked: usize,
    pub refuses: bool,
    pub only_permanent: bool,
}

pub struct Gateway {
    /// Where it answers searches.
    pub address: SocketAddr,
    router: Arc<Mutex<Router>>,
}

impl Gateway {
    /// None, and the test is skipped, if the UPnP library would send its requests to a proxy.
    pub fn start() -> Option<Gateway> {
        let is_proxy = |name: &str| ["http_proxy", "all_proxy"].contains(&&*name.to_lowercase());
        if std::env::vars_os().any(|(name, _)| is_proxy(&name.to_string_lossy())) {
            return crate::common::skip("an HTTP proxy is set");
        }
        let search = UdpSocket::bind("127.0.0.1:0").unwrap();
        let web = TcpListener::bind("127.0.0.1:0").unwrap();
        let router = Arc::new(Mutex::new(Router { outside: OUTSIDE.into(), ..Router::default() }));
        let gateway = Gateway { address: search.local_addr().unwrap(), router: router.clone() };
        let found = format!(
            "HTTP/1.1 200 OK\r\nLOCATION: http://{}/root\r\n\r\n",
            web.local_addr().unwrap()
        );
        thread::spawn(move || {
            while let Ok((_, from)) = search.recv_from(&mut [0; 1500]) {
                _ = search.send_to(found.as_bytes(), from);
            }
        });
        thread::spawn(move || {
            web.incoming().flatten().for_each(|stream| _ = serve(stream, &router))
        });
        Some(gateway)
    }

    pub fn router(&self) -> MutexGuard<'_, Router> {
        self.router.lock().unwrap()
    }
}

fn serve(mut stream: TcpStream, router: &Mutex<Router>) -> std::io::Result<()> {
    let (mut reader, mut head) = (BufReader::new(&stream), String::new());
    while reader.read_line(&mut head)? > 2 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = String::new();
    reader.take(length.unwrap_or(0)).read_to_string(&mut body)?;
    let (status, text) = match head.split(' ').nth(1) {
        Some("/root") => (200, description()),
        Some("/actions") => (200, actions()),
        _ => match router.lock().unwrap().act(&body) {
            Ok(answer) => (200, envelope(&answer)),
            Err(code) => (500, envelope(&fault(code))),
        },
    };
    write!(stream, "HTTP/1.1 {status} .\r\nContent-Length: {}\r\n\r\n{text}", text.len())
}

impl Router {
    fn act(&mut self, request: &str) -> Result<String, u16> {
        let field = |name: &str| {
            let (_, rest) = request.split_once(&format!("<New{name}>")).unwrap();
            rest.split('<').next().unwrap().to_owned()
        };
        let answer = |action: &str, fields: &str| {
            Ok(format!("<u:{action}Response xmlns:u='{SERVICE}'>{fields}</u:{action}Response>"))
        };
        if request.contains("GetExternalIPAddress") {
            let address = format!("<NewExternalIPAddress>{}</NewExternalIPAddress>", self.outside);
            return answer("GetExternalIPAddress", &address);
        }
        assert_eq!(field("Protocol"), "UDP");
        let port = field("ExternalPort").parse().unwrap();
        if request.contains("DeletePortMapping") {
            self.forwarded.remove(&port);
            return answer("DeletePortMapping", "");
        }
        self.asked += 1;
        let inside = format!("{}:{}", field("InternalClient"), field("InternalPort"));
        let lease_s = field("LeaseDuration").parse().unwrap();
        match self.forwarded.get(&port) {
            _ if self.refuses => return Err(606),
            _ if self.only_permanent && lease_s > 0 => return Err(725),
            Some((other, _)) if *other != inside => return Err(718),
            _ => self.forwarded.insert(port, (inside, lease_s)),
        };
        answer("AddPortMapping", "")
    }
}

fn description() -> String {
    format!(
        "<root><device><serviceList><service><serviceType>{SERVICE}</serviceType>\
         <SCPDURL>/actions</SCPDURL><controlURL>/control</controlURL>\
         </service></serviceList></device></root>"
    )
}

fn actions() -> String {
    let action = |name: &str, arguments: &str| {
        let arguments = arguments.split(' ').map(|name| {
            format!("<argument><name>New{name}</name><direction>in</direction></argument>")
        });
        let arguments: String = arguments.collect();
        format!("<action><name>{name}</name><argumentList>{arguments}</argumentList></action>")
    };
    let add = "ExternalPort Protocol InternalPort InternalClient Enabled LeaseDuration";
    let both =
        action("AddPortMapping", add) + &action("DeletePortMapping", "ExternalPort Protocol");
    format!("<scpd><actionList>{both}</actionList></scpd>")
}

fn envelope(body: &str) -> String {
    let space = "http://schemas.xmlsoap.org/soap/envelope/";
    format!("<s:Envelope xmlns:s='{space}'><s:Body>{body}</s:Body></s:Envelope>")
}

fn fault(code: u16) -> String {
    format!(
        "<s:Fault><detail><UPnPError><errorCode>{code}</errorCode>\
         <errorDescription>No</errorDescription></UPnPError></detail></s:Fault>"
    )
}
