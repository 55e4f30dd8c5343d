//! Joins the menus to the system's clipboard, so that an invite can be copied and pasted.

use egui::{Event, OutputCommand, PlatformOutput, RawInput};

/// Opened at its first use. What it has copied can be pasted only while it lives.
pub struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    /// egui reports the key that pastes only while its own clipboard holds something.
    pub fn new(egui: &mut egui_winit::State) -> Self {
        egui.set_clipboard_text(" ".into());
        Clipboard(None)
    }

    fn open(&mut self) -> Option<&mut arboard::Clipboard> {
        self.0 = self.0.take().or_else(|| arboard::Clipboard::new().ok());
        self.0.as_mut()
    }

    pub fn paste(&mut self, input: &mut RawInput) {
        for event in &mut input.events {
            if let Event::Paste(text) = event {
                *text = self.open().and_then(|system| system.get_text().ok()).unwrap_or_default();
            }
        }
    }

    pub fn copy(&mut self, output: &mut PlatformOutput) {
        for command in std::mem::take(&mut output.commands) {
            if let (OutputCommand::CopyText(text), Some(system)) = (command, self.open()) {
                _ = system.set_text(text);
            }
        }
    }
}
