//! What can be flown or drawn with: every id on offer, and the code behind it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};
use hardpoint_files::did_you_mean;
use hardpoint_plugin_api::abi::aircraft::AIRCRAFT;
use hardpoint_plugin_api::abi::net::NET;

use super::folder::{self, MAIN_FILE};
use super::offer::offers;
use super::scan::Scanner;
use super::version::file_name;
use super::watch::{self, News};
use super::{
    Code, Entry, Folder, Found, Library, Offer, Place, Problem, Root, Store, Version, kind_of,
};

/// The plugins in a set of roots.
pub struct Catalog {
    /// Where private copies go.
    pub store: Store,
    scanner: Arc<Mutex<Scanner>>,
    news: (Sender<News>, Receiver<News>),
    entries: Vec<Entry>,
    offers: Vec<Offer>,
}

impl Catalog {
    /// Looks through the roots, and tries each library that is new to this computer.
    pub fn open(mut roots: Vec<Root>, store: Store) -> Self {
        roots.sort_by_key(|root| root.place);
        let mut scanner = Scanner { roots, store: store.clone(), entries: Vec::new() };
        scanner.scan();
        let entries = scanner.entries.clone();
        let scanner = Arc::new(Mutex::new(scanner));
        Catalog { store, scanner, news: channel(), offers: offers(&entries), entries }
    }

    /// Starts watching the roots.
    pub fn watch(&self) {
        watch::spawn(Arc::downgrade(&self.scanner), self.news.0.clone());
    }

    /// Looks again now, with one more path if one is named. The next poll has the result.
    pub fn rescan(&self, named: Option<&Path>) {
        let mut scanner = self.scanner.lock().unwrap();
        if let Some(path) = named {
            scanner.roots.retain(|root| root.path != path || root.place != Place::Named);
            scanner.roots.insert(0, Root { path: path.into(), place: Place::Named });
        }
        if scanner.scan() {
            _ = self.news.0.send(News::Entries(scanner.entries.clone()));
        }
    }

    /// The entries that have changed, if there is news. An incomplete one comes only once it stalls.
    #[inline]
    pub fn poll(&mut self) -> Option<Vec<Entry>> {
        Some(match self.news.1.try_recv().ok()? {
            News::Stalled(entry) => vec![entry],
            News::Entries(entries) => self.update(entries),
        })
    }

    fn update(&mut self, entries: Vec<Entry>) -> Vec<Entry> {
        let before: HashMap<_, _> =
            self.entries.iter().map(|entry| (&entry.path, entry.edition)).collect();
        let changed =
            entries.iter().filter(|entry| before.get(&entry.path) != Some(&entry.edition));
        let changed =
            changed.filter(|entry| !matches!(entry.problem, Some(Problem::Incomplete(_))));
        let changed = changed.cloned().collect();
        (self.offers, self.entries) = (offers(&entries), entries);
        changed
    }

    /// Every library and folder, usable or not.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Every id, hidden ones too, best place first.
    pub fn offers(&self) -> &[Offer] {
        &self.offers
    }

    /// The ids of one interface that nothing hides.
    pub fn shown<'a>(&'a self, interface: &'a str) -> impl Iterator<Item = &'a Offer> {
        self.offers.iter().filter(move |offer| offer.is(interface) && offer.hidden_by.is_none())
    }

    /// The best offer of an id, or an error that names the nearest real one.
    pub fn find(&self, interface: &str, id: &str) -> Result<Offer> {
        if let Some(offer) = self.shown(interface).find(|offer| offer.listing.id == id) {
            return Ok(offer.clone());
        }
        let mut refused = self.entries.iter().filter(|entry| entry.problem.is_some());
        let stem = id.replace('-', "_");
        if let Some(entry) =
            refused.find(|entry| file_name(&entry.path).replace('-', "_").contains(&stem))
        {
            return self.named(interface, &entry.path);
        }
        let is_its_folder =
            |it: &&Entry| matches!(it.found, Found::Data(_)) && file_name(&it.path) == id;
        if let Some(entry) =
            self.entries.iter().find(is_its_folder).filter(|_| interface == AIRCRAFT)
        {
            return self.named(interface, &entry.path);
        }
        let ids: Vec<_> = self.shown(interface).map(|offer| offer.listing.id.as_str()).collect();
        let hint = Some(did_you_mean(id, &ids)).filter(|hint| !hint.is_empty());
        bail!(
            "there is no {} `{id}`{}",
            if interface == NET { "net driver" } else { kind_of(interface) },
            hint.unwrap_or(format!("; there are: {}", ids.join(", ")))
        )
    }

    /// What a path among the roots offers, or why it offers nothing.
    pub fn named(&self, interface: &str, path: &Path) -> Result<Offer> {
        let shown = path.display();
        let entry = self.entries.iter().find(|entry| entry.path == path);
        let entry = entry
            .with_context(|| format!("cannot load {shown}: there is no such file or folder"))?;
        if let Some(problem) = &entry.problem {
            bail!("cannot load {shown}: {}", problem.why());
        }
        let offer = self.offers.iter().find(|offer| offer.path == path && offer.is(interface));
        offer.cloned().with_context(|| match entry.found {
            Found::Data(_) => format!("cannot load {shown}: it is no library, and holds no {MAIN_FILE} or other aircraft data that a plugin reads"),
            _ => format!("cannot load {shown}: it offers no {}", kind_of(interface)),
        })
    }

    /// Loads what an offer's files hold now.
    pub fn load(&self, offer: &Offer) -> Result<Code> {
        if let Some(version) = offer.version() {
            return self.code(version, None);
        }
        let folder = self.read(offer)?;
        let forms = folder.forms()?;
        let readers = || self.offers.iter().filter(|offer| offer.hidden_by.is_none());
        let reader =
            readers().find(|reader| reader.listing.accepts.iter().any(|form| forms.contains(form)));
        let Some(reader) = reader.and_then(Offer::version) else {
            let (form, known) =
                (forms.join(" "), readers().flat_map(|reader| &reader.listing.accepts));
            bail!(
                "{}: no plugin reads `{form}`{}",
                offer.path.join(MAIN_FILE).display(),
                did_you_mean(&form, known)
            );
        };
        let files = folder.hash();
        self.store.keep_folder(files, &folder)?;
        let (id, origin) = (offer.listing.id.clone(), file_name(&offer.path));
        self.code(Version { id, origin, files: Some(files), ..reader }, Some(folder))
    }

    /// Loads exactly this version: from this run's copies, or from a file that has the same bytes.
    pub fn load_version(&self, version: &Version) -> Result<Code> {
        let Some(files) = version.files else { return self.code(version.clone(), None) };
        let on_disk =
            self.offers.iter().filter(|o| o.library.is_none() && o.listing.id == version.id);
        let mut on_disk = on_disk.flat_map(|offer| self.read(offer));
        let folder =
            self.store.folder(files).or_else(|| on_disk.find(|folder| folder.hash() == files));
        let folder = folder.with_context(|| missing(version))?;
        self.store.keep_folder(files, &folder)?;
        self.code(version.clone(), Some(folder))
    }

    fn read(&self, offer: &Offer) -> Result<Folder> {
        Folder::read(&offer.path, &folder::extensions(&self.entries))
    }

    fn code(&self, version: Version, folder: Option<Folder>) -> Result<Code> {
        let hash = version.library;
        let library = match Library::loaded(hash) {
            Some(library) if self.store.library_path(hash).exists() => library,
            _ => {
                let offer = self.offers.iter().find(|offer| offer.library == Some(hash));
                let copy = self.store.library_path(hash);
                if !copy.exists() {
                    let copied = offer.map(|offer| self.store.copy_library(hash, &offer.path));
                    ensure!(copied.transpose()? == Some(true), missing(&version));
                }
                let name = offer.map_or(version.origin.clone(), |offer| file_name(&offer.path));
                let whole =
                    if version.files.is_some() { name.clone() } else { version.to_string() };
                self.store.note_name(hash, &whole)?;
                Library::load(&copy, hash, &name).with_context(|| format!("cannot load {name}"))?
            }
        };
        self.store.note_name(version.key(), &version.to_string())?;
        Ok(Code { version, library, folder: folder.map(Arc::new) })
    }
}

fn missing(version: &Version) -> String {
    format!("version {} of {version} is not here", version.tag())
}
