//! Suggestions for mistyped names.

/// Comparing costs the product of the lengths, so the rest of a name is left out.
const COMPARED_BYTES: usize = 100;

/// The candidate most like `name`, if any is like it at all. Letter case does not count.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let short = |name: &str| comparable(&name[..name.floor_char_boundary(COMPARED_BYTES)]);
    let name = short(name);
    let scored = candidates.into_iter().map(|c| (likeness(&name, &short(c.as_ref())), c));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.filter(|(score, _)| *score >= 0.5).map(|(_, candidate)| candidate)
}

/// ``; did you mean `NEAREST`?`` to end a message with, or nothing.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(name, candidates)
        .map_or(String::new(), |near| format!("; did you mean `{}`?", near.as_ref()))
}

/// The same for any letter case, and for any of space, `-` and `_` between words.
pub(crate) fn comparable(name: &str) -> String {
    name.to_lowercase().replace(['_', ' '], "-")
}

fn likeness(name: &str, candidate: &str) -> f64 {
    let (short, long) = (name.len().min(candidate.len()), name.len().max(candidate.len()));
    let spelling = 1.0 - strsim::osa_distance(name, candidate) as f64 / long.max(1) as f64;
    // People leave out a group or a unit: `altitude` for `position/altitude-m`.
    let is_part = short >= 3 && (candidate.contains(name) || name.contains(candidate));
    if is_part { spelling.max(0.6 + 0.3 * short as f64 / long as f64) } else { spelling }
}
