//! Listing, adding and choosing styles of play.

use super::design::Design;
use super::path::{Owner, Path};
use crate::Result;
use crate::diagnostic::{Problem, Span};
use crate::error::option;
use crate::model::Team;
use crate::scenario::read::{disk, styles};
use crate::value::name;
use crate::words::{any_of, quoted};

impl Design {
    /// `written`, `random`, and then the styles of play that it defines, in alphabetical order.
    pub(crate) fn style_names(&self) -> Vec<&str> {
        self.file.styles.names()
    }

    /// The name of the style that a team plays in.
    pub fn style(&self, team: Team) -> &str {
        self.file.styles.of(team)
    }

    /// A copy in which a team plays in the style of this name. In a round robin, everyone plays in
    /// team a's.
    ///
    /// # Errors
    /// If there is no such style.
    pub fn with_style(&self, team: Team, style: &str) -> Result<Self> {
        let (span, style) = (Span::argument(&option("style"), style), name::normal(style));
        self.file.styles.require(&style).map_err(|problem| {
            problem.at(&span).help("a style in a file of its own is named as `FOLDER/style.toml`")
        })?;
        let (mut design, path) = (self.clone(), self.style_path(team));
        path.set(&mut design.file, &style.as_str().into());
        design.named.0.retain(|(other, _)| *other != path);
        design.named.0.push((path, span));
        Ok(design)
    }

    /// A copy in which a team plays in the style of a file that holds only `[styles.NAME]` tables.
    /// If it has several, `FILE#NAME` says which. Each replaces any style of its name.
    ///
    /// # Errors
    /// If the file cannot be read, has a mistake, leaves it unclear which style is meant, or would
    /// change how the other team plays.
    pub(crate) fn with_style_file(
        &self,
        team: Team,
        path: impl AsRef<std::path::Path>,
    ) -> Result<Self> {
        let (path, text) = (path.as_ref(), path.as_ref().to_string_lossy());
        let (path, wanted) = match text.rsplit_once('#').filter(|_| !path.is_file()) {
            Some((file, wanted)) => (std::path::Path::new(file), Some(name::normal(wanted))),
            None => (path, None),
        };
        let (file, names) = styles::from_path(&self.file, path)?;
        let (other, theirs) = (team.other().key(), self.style(team.other()));
        let [before, after] = [&self.file, &file].map(|it| it.styles.build(theirs, &it.keys));
        let problem = match (wanted.as_ref(), &names[..]) {
            _ if before != after => Problem::new(format!(
                "team {other} plays in the style {}, which {} would replace",
                quoted(theirs),
                disk::shown(path)
            ))
            .help("give one of the two styles another name"),
            (_, []) => Problem::new(format!("{} holds no style", disk::shown(path)))
                .help("write one under a header such as [styles.careful]"),
            (Some(wanted), _) if !names.contains(wanted) => {
                Problem::unknown(["style", "styles in that file"], wanted, &names)
            }
            (Some(style), _) | (None, [style]) => {
                return Self { file, ..self.clone() }.with_style(team, style);
            }
            (None, _) => Problem::new(format!("{} holds several styles", disk::shown(path))).help(
                format!("say which after a `#`: {}", any_of(names.iter().map(String::as_str))),
            ),
        };
        Err(problem.at(&Span::argument(&option("style"), &text)).into())
    }

    /// A copy that also has the `[styles.NAME]` tables of `text`. Each replaces any of its name.
    ///
    /// # Errors
    /// If the text has a mistake, or holds anything else.
    pub fn defining_styles(&self, text: &str) -> Result<Self> {
        Ok(Self { file: styles::from_text(&self.file, text)?.0, ..self.clone() })
    }

    /// The table of a style that it defines, as a file would have it.
    pub(crate) fn style_toml(&self, name: &str) -> Option<String> {
        let table = self.file.styles.defined.get(name)?.to_json();
        let key =
            |key: &str| match key.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it))
            {
                true => key.to_owned(),
                false => serde_json::json!(key).to_string(),
            };
        let lines = table.as_object()?.iter().map(|(name, value)| {
            let value = toml::Value::try_from(value).expect("a file has only what TOML can hold");
            format!("{} = {value}\n", key(name))
        });
        Some(format!("[styles.{}]\n{}", key(name), String::from_iter(lines)))
    }

    /// `teams.styles.a` or `teams.styles.b`.
    pub(crate) fn style_path(&self, team: Team) -> Path {
        Path::new(&self.file, &Owner::TeamStyles, team.key()).expect("each team has a style")
    }

    /// The tables that say how the teams play.
    pub(super) fn owners_of_play(&self) -> Vec<Owner> {
        let (styles, mut owners) = (&self.file.styles, vec![Owner::TeamStyles]);
        let is_played = |name: &String| Team::BOTH.iter().any(|&team| styles.of(team) == name);
        for (name, table) in styles.defined.iter().filter(|(name, _)| is_played(name)) {
            owners.push(Owner::Style(name.clone()));
            owners.extend(table.tactics.keys().map(|it| Owner::Tactic(name.clone(), it.clone())));
        }
        owners
    }
}
