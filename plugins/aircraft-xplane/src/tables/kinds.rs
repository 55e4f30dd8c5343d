//! Sections whose keys depend on their `kind`: blocks and engines.

use hardpoint_files::{Result, Spanned};

use super::scope::Reader;

/// The offset of each of these keys that is given.
macro_rules! given {
    ($keys:expr; $($key:ident)+) => {
        [$((stringify!($key), $keys.$key.as_ref().map(|field| field.span().start))),+]
    };
}
pub(super) use given;

impl Reader<'_, '_> {
    /// Refuses a key that the kind does not take.
    pub fn only(&self, given: &[(&str, Option<usize>)], allowed: &str) -> Result<()> {
        let is_stray = |key: &str| !allowed.split(' ').any(|allowed| allowed == key);
        let Some((key, Some(offset))) =
            given.iter().find(|(key, at)| at.is_some() && is_stray(key))
        else {
            return Ok(());
        };
        let allowed = allowed.replace(' ', ", ");
        let cause = format_args!("`{key}` is not for this kind, which takes: {allowed}");
        Err(self.text.error_at(*offset, cause))
    }

    /// A key that the kind needs.
    pub fn needed<'k, K, T>(
        &self,
        kind: &Spanned<K>,
        key: &str,
        field: &'k Option<T>,
    ) -> Result<&'k T> {
        field.as_ref().ok_or_else(|| self.error(kind, format_args!("this kind needs `{key}`")))
    }
}
