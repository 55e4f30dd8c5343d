//! Choosing an airfield, out of a few or out of a world of them.

use egui::{ComboBox, PopupCloseBehavior, TextEdit, Ui};
use hardpoint_scenery::Scenery;

/// With more than this, the list holds those that match what is typed.
const MOST_LISTED: usize = 60;

fn label(ident: &str, name: &str) -> String {
    format!("{ident}  {name}")
}

fn mentions(text: &str, sought: &str) -> bool {
    let mut parts = text.as_bytes().windows(sought.len().max(1));
    sought.is_empty() || parts.any(|part| part.eq_ignore_ascii_case(sought.as_bytes()))
}

pub fn choose(ui: &mut Ui, scenery: &Scenery, ident: &mut String) {
    let chosen = scenery.airfield(ident).unwrap_or(scenery.home());
    let list = ComboBox::from_id_salt("airport").width(ui.available_width() - 8.0);
    let list = list.close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    list.selected_text(label(&chosen.ident, &chosen.name)).show_ui(ui, |ui| {
        let id = egui::Id::unique("sought airport");
        let mut sought: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        if scenery.airfields().labels().len() > MOST_LISTED {
            ui.add(TextEdit::singleline(&mut sought).hint_text("Code or name")).request_focus();
        }
        let matches = |&(code, name): &_| mentions(code, &sought) || mentions(name, &sought);
        for (code, name) in scenery.airfields().labels().filter(matches).take(MOST_LISTED) {
            if ui.selectable_value(ident, code.into(), label(code, name)).clicked() {
                ui.close();
            }
        }
        ui.data_mut(|data| data.insert_temp(id, sought));
    });
}
