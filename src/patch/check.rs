//! Loads copies back as any command would, and compares them with the design that they stand for.

use std::fs;

use serde_json::Value as Json;

use crate::setting::Design;
use crate::words::printable;
use crate::{Error, Result};

/// How the copies differ from `patched`, if they do.
pub fn mismatch(copies: &[(String, Vec<u8>)], patched: &Design) -> Result<Option<String>> {
    let folder = tempfile::tempdir().map_err(Error::io("write in", &std::env::temp_dir()))?;
    for (name, bytes) in copies {
        let path = folder.path().join(name);
        let made_room = path.parent().map_or(Ok(()), fs::create_dir_all);
        made_room.and_then(|()| fs::write(&path, bytes)).map_err(Error::io("write", &path))?;
    }
    let Ok(loaded) = Design::load(folder.path().join(&copies[0].0)) else {
        return Ok(Some("they would not load".into()));
    };
    let root = folder.path().canonicalize().map_err(Error::io("read", folder.path()))?;
    if !loaded.input_paths().all(|path| path.canonicalize().is_ok_and(|it| it.starts_with(&root))) {
        return Ok(Some("they would still read your own files".into()));
    }
    Ok(difference("", &patched.to_json(), &loaded.to_json()).map(|it| printable(&it)))
}

/// The first place under `path` where two canonical forms differ.
fn difference(path: &str, meant: &Json, loaded: &Json) -> Option<String> {
    match (meant, loaded) {
        _ if meant == loaded => None,
        (Json::Object(one), Json::Object(other)) => {
            one.keys().chain(other.keys()).find_map(|key| {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                difference(&path, &meant[key], &loaded[key])
            })
        }
        (_, Json::Null) => Some(format!("they would lack {path}")),
        (Json::Null, _) => Some(format!("they would also have {path}")),
        _ => Some(format!("they would have {loaded} for {path}, and not {meant}")),
    }
}
