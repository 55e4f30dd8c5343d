//! Words from other computers, made safe to show in a terminal, a log or a window.

/// Of a call sign or a team's name.
pub const NAME_CHARS: usize = 20;
/// Of a line of chat.
pub const CHAT_CHARS: usize = 200;
/// Of the id of an aircraft or a type, or the name of a thing or of scenery.
pub(crate) const LABEL_CHARS: usize = 64;

/// Whether it would end a line, turn one round, or hide in one.
fn is_unseen(letter: char) -> bool {
    letter.is_control()
        || matches!(
            letter,
            '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}'
        )
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
}

/// One line of so many characters at most, with no control characters.
pub fn plain(text: &str, most_chars: usize) -> String {
    let spaced = text.trim().chars().map(|it| if it.is_whitespace() { ' ' } else { it });
    spaced.filter(|&it| !is_unseen(it)).take(most_chars).collect::<String>().trim().into()
}

/// A call sign or a team's name. It has no colon or bracket, so it cannot pass for another's chat.
pub fn name(text: &str) -> String {
    plain(&text.replace([':', '[', ']'], ""), NAME_CHARS)
}

/// Names that differ only in case are one name.
pub fn same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_line_ends_are_dropped_and_other_scripts_are_kept() {
        assert_eq!(plain(" \u{1b}[2Jhi\nthere\u{202e} Ærø 日本 ", 99), "[2Jhi there Ærø 日本");
        assert_eq!(
            name("server: 日本語日本語日本語日本語日本語"),
            "server 日本語日本語日本語日本語日"
        );
    }
}
