//! Two stroke fonts, cut from one set of skeletons.

use super::Point;

/// Capitals, digits and some signs, all of one width. Small letters are drawn as capitals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Font {
    /// Straight lines with cut corners.
    Square,
    /// With curves.
    #[default]
    Round,
}

/// Of the grid that skeletons are drawn on.
pub(super) const WIDTH: f64 = 4.0;
pub(super) const HEIGHT: f64 = 8.0;
/// From one character to the next.
pub(super) const ADVANCE: f64 = 6.2;

/// Lines, separated by spaces. Each point is two digits, x and y from the top left; `~` comes
/// before a corner that the font softens.
fn skeleton(character: char) -> &'static str {
    match character.to_ascii_uppercase() {
        ' ' => "",
        '0' | 'O' => "20~40~48~08~0020",
        '1' => "112028 1838",
        '2' => "02~00~40~440848",
        '3' => "01~00~40~4414 24~44~48~0807",
        '4' => "38300646",
        '5' => "400003~43~48~0807",
        '6' => "30~00~08~48~44~0405",
        '7' => "004018",
        '8' => "24~04~00~40~4424~04~08~48~4424",
        '9' => "18~48~40~00~04~4443",
        'A' => "082048 1535",
        'B' => "04~44~400008~48~4424",
        'C' => "42~40~00~08~4846",
        'D' => "0008~48~4000",
        'E' => "40000848 0434",
        'F' => "400008 0434",
        'G' => "42~40~00~08~484424",
        'H' => "0008 4048 0444",
        'I' => "1030 2028 1838",
        'J' => "40~48~0806",
        'K' => "0008 4005 1448",
        'L' => "000848",
        'M' => "0800254048",
        'N' => "08004840",
        'P' => "0800~40~4404",
        'Q' => "20~40~48~08~0020 2649",
        'R' => "0800~40~4404 2448",
        'S' => "41~40~00~04~44~48~0807",
        'T' => "0040 2028",
        'U' => "00~08~4840",
        'V' => "002840",
        'W' => "0008234840",
        'X' => "0048 4008",
        'Y' => "002440 2428",
        'Z' => "00400848",
        '-' => "0444",
        '+' => "0444 2226",
        '=' => "0343 0545",
        '.' => "2728",
        ',' => "2719",
        ':' => "2223 2627",
        '\'' => "2022",
        '!' => "2025 2728",
        '/' => "0840",
        '<' => "410447",
        '>' => "014407",
        '(' => "30~10~1838",
        ')' => "10~30~3818",
        '[' => "30101838",
        ']' => "10303818",
        '|' => "2028",
        '*' => "2226 0345 0543",
        '#' => "1117 3137 0343 0545",
        '"' => "1012 3032",
        ';' => "2223 2719",
        '^' => "032043",
        '_' => "0949",
        '%' => "0840 0010120200 3646483836",
        '°' => "20~30~32~12~1020",
        'α' => "43~38~08~03~3348",
        _ => "02~00~40~44~2425 2728",
    }
}

impl Font {
    /// The lines of a character, on the grid.
    pub(super) fn lines(self, character: char) -> impl Iterator<Item = Vec<Point>> {
        skeleton(character).split_whitespace().map(move |line| self.line(line.as_bytes()))
    }

    fn line(self, mut text: &[u8]) -> Vec<Point> {
        let mut corners = Vec::new();
        while let [b'~', x, y, rest @ ..] | [x, y, rest @ ..] = text {
            let at = Point::new((x - b'0').into(), (y - b'0').into());
            corners.push((at, text[0] == b'~'));
            text = rest;
        }
        let (radius, steps) = if self == Font::Square { (0.7, 1) } else { (2.0, 3) };
        let mut points = Vec::new();
        for (index, &(at, soft)) in corners.iter().enumerate() {
            if !soft {
                points.push(at);
                continue;
            }
            // Two soft corners share the side between them.
            let [from, to] = [corners[index - 1], corners[index + 1]].map(|(other, shared)| {
                let room = at.distance(other) / if shared { 2.0 } else { 1.0 };
                at.move_towards(other, room.min(radius))
            });
            points.extend((0..=steps).map(|step| {
                let share = f64::from(step) / f64::from(steps);
                from.lerp(at, share).lerp(at.lerp(to, share), share)
            }));
        }
        points.dedup();
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_stays_in_its_cell_and_only_o_and_zero_look_alike() {
        for font in [Font::Square, Font::Round] {
            let glyph = |character| font.lines(character).collect::<Vec<_>>();
            let letters: Vec<_> =
                ('1'..='9').chain('A'..='Z').chain("-+.:/%°α?[]|*#\";^".chars()).collect();
            for (index, &letter) in letters.iter().enumerate() {
                let inside = |at: &Point| at.min_element() >= 0.0 && at.x <= WIDTH && at.y <= 9.0;
                assert!(glyph(letter).iter().flatten().all(inside), "{letter}");
                assert!(
                    letters[..index].iter().all(|&other| glyph(other) != glyph(letter)),
                    "{letter}"
                );
            }
        }
        assert!(Font::Square.lines('8').ne(Font::Round.lines('8')));
    }
}
