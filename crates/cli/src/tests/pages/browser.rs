//! Headless Chromium, driven over its DevTools pipe: JSON messages that end in a zero byte, on descriptors 3 and 4.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
/// If this is set, it is a failure to have no browser.
const REQUIRED: &str = "WATCHSIM_REQUIRE_BROWSER";
/// Only a browser that has hung takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
/// With no back-forward cache, Back loads the page afresh and restores its controls.
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --disable-features=BackForwardCache";

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    calls: u64,
    session: Option<Value>,
    /// All that the open page has reported.
    events: Vec<Value>,
    _profile: TempDir,
}

fn find() -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    env::split_paths(&path).flat_map(|folder| NAMES.map(|name| folder.join(name))).find(|file| file.is_file())
}

impl Browser {
    /// `None`, and a line that says so, if there is no browser.
    pub fn start() -> Option<Self> {
        let Some(program) = find() else {
            assert!(env::var_os(REQUIRED).is_none(), "{REQUIRED} is set, and there is no chromium on PATH");
            // The test harness would swallow `eprintln!`.
            writeln!(io::stderr(), "\nSKIPPED the browser test: there is no chromium on PATH.").unwrap();
            return None;
        };
        let profile = TempDir::new().unwrap();
        // Chromium will not start as root with its sandbox on. A new folder belongs to whoever made it.
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#])
            .arg(program)
            .args(FLAGS.split(' ').chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, messages) = mpsc::channel();
        let pipe = BufReader::new(process.stdout.take().unwrap()).split(0).map_while(Result::ok);
        thread::spawn(move || pipe.flat_map(|bytes| serde_json::from_slice(&bytes)).all(|it| sender.send(it).is_ok()));

        let mut browser = Self { process, messages, calls: 0, session: None, events: Vec::new(), _profile: profile };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.session = Some(attached["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        Some(browser)
    }

    fn send(&mut self, method: &str, params: Value) -> io::Result<()> {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.process.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes())
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("the browser answers");
        assert_ne!(message["method"], "Page.javascriptDialogOpening", "{message}");
        self.events.extend(message.get("method").map(|_| message.clone()));
        message
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    pub fn open(&mut self, file: &Path, width: u32) {
        let screen = json!({ "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.load("Page.navigate", json!({ "url": format!("file://{}", file.display()) }));
    }

    /// Presses the Back button.
    pub fn go_back(&mut self) {
        let history = self.call("Page.getNavigationHistory", json!({}));
        let entry = &history["entries"][history["currentIndex"].as_u64().unwrap() as usize - 1];
        self.load("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] }));
    }

    fn load(&mut self, method: &str, params: Value) {
        self.events.clear();
        self.call(method, params);
        while !self.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            self.receive();
        }
    }

    /// The value of a JavaScript expression, or of the promise that it gives.
    #[track_caller]
    pub fn ask(&mut self, expression: &str) -> Value {
        let question = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.call("Runtime.evaluate", question);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    pub fn press(&mut self, key: &str) {
        // The browser moves the focus only if it is given the key's code.
        let code = if key == "Tab" { 9 } else { 0 };
        for stroke in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": stroke, "key": key, "windowsVirtualKeyCode": code }));
        }
    }

    /// Clicks the middle of the first element that matches.
    pub fn click(&mut self, selector: &str) {
        let middle = self.ask(&format!(
            "{{ const it = document.querySelector('{selector}'); it.scrollIntoView({{ block: 'center' }});
                const box = it.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for stroke in ["mousePressed", "mouseReleased"] {
            let click = json!({ "type": stroke, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", click);
        }
    }

    /// The open page's exceptions, its lines in the console, and its requests for anything but itself.
    pub fn complaints(&mut self) -> Vec<String> {
        self.ask("new Promise((done) => setTimeout(done))");
        let is_complaint = |event: &&Value| match event["method"].as_str() {
            Some("Runtime.exceptionThrown" | "Runtime.consoleAPICalled" | "Log.entryAdded") => true,
            Some("Network.requestWillBeSent") => {
                let url = &event["params"]["request"]["url"];
                !url.as_str().is_some_and(|url| url.starts_with("data:")) && *url != event["params"]["documentURL"]
            }
            _ => false,
        };
        self.events.iter().filter(is_complaint).map(Value::to_string).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = None;
        let _ = self.send("Browser.close", json!({}));
        // The pipe closes when the browser has gone.
        while self.messages.recv_timeout(Duration::from_secs(5)).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
