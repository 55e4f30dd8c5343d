//! The ABI's structs as text. Each library carries the text that it was built with, and the host
//! compares the fields that both sides have, so that a mismatch is refused by name.

use std::collections::BTreeMap;

/// One line for each field, `Struct.field: type`, in order.
pub const TEXT: &str = include_str!("../include/layout.txt");

/// The first difference that would make the two sides misread each other's memory.
pub fn mismatch(host: &str, plugin: &str) -> Option<String> {
    let theirs = structs(plugin);
    if !theirs.contains_key("Plugin") {
        return Some("the plugin carries no layout text".into());
    }
    structs(host).into_iter().find_map(|(name, ours)| {
        let theirs = theirs.get(name)?;
        if let Some((ours, theirs)) = ours.iter().zip(theirs).find(|(ours, theirs)| ours != theirs)
        {
            return Some(format!("the host has `{name}.{ours}` where the plugin has `{theirs}`"));
        }
        let grows = ours[0].starts_with("size:") || ours[0].starts_with("base:");
        (!grows && ours.len() != theirs.len()).then(|| {
            let (ours, theirs) = (ours.len(), theirs.len());
            format!("`{name}` has {ours} fields in the host and {theirs} in the plugin")
        })
    })
}

fn structs(text: &str) -> BTreeMap<&str, Vec<&str>> {
    let mut structs = BTreeMap::<_, Vec<_>>::new();
    for (name, field) in text.lines().filter_map(|line| line.split_once('.')) {
        structs.entry(name).or_default().push(field);
    }
    structs
}

#[cfg(test)]
mod generate;
