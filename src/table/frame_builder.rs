//! Building a data frame a row at a time.

use polars::prelude::*;

use super::{Cell, ColumnSpec, ColumnType, TableRow};

enum ColumnBuilder {
    Int(PrimitiveChunkedBuilder<Int64Type>),
    Real(PrimitiveChunkedBuilder<Float64Type>),
    Bool(BooleanChunkedBuilder),
    Text(StringChunkedBuilder),
}

impl ColumnBuilder {
    fn new(column: &ColumnSpec, room: usize) -> Self {
        let name = PlSmallStr::from_str(&column.name);
        match column.kind {
            ColumnType::Int => Self::Int(PrimitiveChunkedBuilder::new(name, room)),
            ColumnType::Real => Self::Real(PrimitiveChunkedBuilder::new(name, room)),
            ColumnType::Bool => Self::Bool(BooleanChunkedBuilder::new(name, room)),
            ColumnType::Text => Self::Text(StringChunkedBuilder::new(name, room)),
        }
    }

    /// Most cells are counts, which so need no call.
    #[inline(always)]
    fn push(&mut self, cell: &Cell<'_>) {
        match (self, cell) {
            (Self::Int(column), Cell::Int(value)) => column.append_value(*value),
            (column, cell) => column.push_other(cell),
        }
    }

    fn push_other(&mut self, cell: &Cell<'_>) {
        match (self, cell) {
            (Self::Real(column), Cell::Real(value)) => column.append_value(*value),
            (Self::Real(column), Cell::Int(value)) => column.append_value(*value as f64),
            (Self::Bool(column), Cell::Bool(value)) => column.append_value(*value),
            (Self::Text(column), Cell::Text(value)) => column.append_value(value),
            (column, cell) => {
                assert_eq!(*cell, Cell::Null, "a cell of the wrong type");
                match column {
                    Self::Int(column) => column.append_null(),
                    Self::Real(column) => column.append_null(),
                    Self::Bool(column) => column.append_null(),
                    Self::Text(column) => column.append_null(),
                }
            }
        }
    }

    fn finish(self) -> Column {
        match self {
            Self::Int(column) => column.finish().into_column(),
            Self::Real(column) => column.finish().into_column(),
            Self::Bool(column) => column.finish().into_column(),
            Self::Text(column) => column.finish().into_column(),
        }
    }
}

/// A finished table, with its name.
pub type Frame = (&'static str, DataFrame);

pub fn frame<T: TableRow>(rows: impl IntoIterator<Item = T>) -> Frame {
    let mut all = FrameBuilder::with_specs(T::DECLARED.spec(&[]).columns);
    rows.into_iter().for_each(|row| all.push_row(&[], &row));
    (T::DECLARED.name, all.take())
}

pub struct FrameBuilder {
    specs: Vec<ColumnSpec>,
    columns: Vec<ColumnBuilder>,
    len: usize,
}

impl FrameBuilder {
    pub fn with_specs(specs: Vec<ColumnSpec>) -> Self {
        Self { columns: specs.iter().map(|it| ColumnBuilder::new(it, 0)).collect(), specs, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds a row: one cell for each column, of its type or null.
    pub fn push<'a, 'b: 'a>(&mut self, cells: impl IntoIterator<Item = &'a Cell<'b>>) {
        let mut cells = cells.into_iter();
        for column in &mut self.columns {
            column.push(cells.next().expect("a cell for each column"));
        }
        assert!(cells.next().is_none(), "more cells than columns");
        self.len += 1;
    }

    /// Adds a row of a declared table, after the cells of any columns that lead it.
    pub fn push_row(&mut self, leading: &[Cell<'_>], row: &impl TableRow) {
        let mut columns = self.columns.iter_mut();
        let mut put = |cell: &Cell<'_>| columns.next().expect("a column for each cell").push(cell);
        leading.iter().for_each(&mut put);
        row.write(put);
        self.len += 1;
    }

    /// The rows so far, leaving none.
    pub fn take(&mut self) -> DataFrame {
        let fresh = self.specs.iter().map(|it| ColumnBuilder::new(it, self.len)).collect();
        let columns =
            std::mem::replace(&mut self.columns, fresh).into_iter().map(ColumnBuilder::finish);
        DataFrame::new(std::mem::take(&mut self.len), columns.collect())
            .expect("columns of one length, with different names")
    }
}
