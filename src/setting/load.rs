//! From a scenario file to a [`Design`]: the paths in its `[[sweep]]` and `[balance]` are read here.

use super::axis::AxisRequest;
use super::design::{Design, Named};
use super::path::Path;
use super::series::Series;
use crate::Result;
use crate::diagnostic::Problem;
use crate::scenario::file::{File, WrittenAxis};
use crate::scenario::read::{self, Loaded, Node, ReadAxis};
use crate::value::kind::Kind;
use crate::value::{Value, name};

impl Design {
    /// Reads a scenario file, and the files and sheets that it names.
    ///
    /// # Errors
    /// [`Error::Input`](crate::Error::Input) with all the independent mistakes, or if a file
    /// cannot be read.
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self> {
        Self::read(|read_axis| read::from_path(path.as_ref(), read_axis))
    }

    /// Reads the text of a scenario file. Files that it names are relative to the working folder.
    ///
    /// # Errors
    /// As [`Self::load`].
    pub fn parse(text: &str) -> Result<Self> {
        Self::read(|read_axis| read::from_text(text, read_axis))
    }

    fn read(load: impl FnOnce(ReadAxis) -> Result<Loaded>) -> Result<Self> {
        let (mut sweep, mut named) = (Vec::new(), Named::default());
        let Loaded { file, origins, balance, notes } = load(&mut |file, path, values| {
            let (request, values) = axis(file, path, values)?;
            named.claim(&request.path, &request.span)?;
            let path = request.path.to_string();
            sweep.push(request);
            Ok(WrittenAxis { path, values })
        })?;
        let design = Self {
            file,
            sweep: sweep.into(),
            named: Named::default(),
            origins: origins.into(),
            balance: balance.into(),
            notes: notes.into(),
        };
        design.check_conditions()?;
        design.check_balance_table().map(|()| design)
    }
}

/// An axis, and its values as `--vary` would write them.
fn axis(file: &File, path: &Node, values: &Node) -> Result<(AxisRequest, String), Problem> {
    let span = path.span();
    let path = Path::parse(file, path.text()?, &span)?;
    let text = match values.items("") {
        Ok(items) => {
            let items = items.map(|item| {
                let value = axis_value(file, &path, &item)?.to_string();
                let is_name = matches!(path.field.kind, Kind::Name(_));
                Ok(if is_name { name::joined(&[value]) } else { value })
            });
            items.collect::<Result<Vec<_>, Problem>>()?.join(",")
        }
        Err(_) => {
            values.text().map_err(|_| values.mismatch("a range in quotes or a list"))?.to_owned()
        }
    };
    let series = Series::parse(file, &path, &text, &values.span())?;
    Ok((AxisRequest { path, series, span }, text))
}

fn axis_value(file: &File, path: &Path, item: &Node) -> Result<Value, Problem> {
    let text = match (&path.field.kind, item.items("")) {
        (Kind::Names(_), Ok(names)) => name::joined(
            &names.map(|name| name.text().map(str::to_owned)).collect::<Result<Vec<_>, _>>()?,
        ),
        _ => item.setting(&path.field)?.to_string(),
    };
    path.parse_value(file, &text, &item.span())
}
