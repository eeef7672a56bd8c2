//! The pages of one Parquet column, byte for byte as polars writes them.
//!
//! polars is built with little optimisation, and finding a long column's dictionary there takes as
//! long as playing a duel for each row. So the common cases are found here.

use std::collections::HashMap;

use polars::prelude::*;
use polars_parquet::parquet::CowBuffer;
use polars_parquet::parquet::encoding::hybrid_rle;
use polars_parquet::parquet::page::{DataPage, DataPageHeader};
use polars_parquet::write::{
    CompressedPage, CompressionOptions, Encoding, Page, ParquetType, StatisticsOptions, Version,
    WriteOptions, array_to_columns, compress, get_dtype_encoding, write_def_levels,
};

/// Fewer cost little, and the keys of more need several pages.
const ROWS_WITH_SHORTCUTS: std::ops::Range<usize> = 4096..200_000;
/// Up to this, polars sorts a dictionary of integers.
const WIDEST_SPREAD: u64 = u16::MAX as u64;

pub fn compressed(column: &Series, field: &ParquetType) -> PolarsResult<Vec<CompressedPage>> {
    let has_shortcuts = ROWS_WITH_SHORTCUTS.contains(&column.len()) && !column.has_nulls();
    let pages = match column.dtype() {
        DataType::Int64 if has_shortcuts => of_integers(column, field),
        DataType::String if has_shortcuts => of_texts(column, field),
        _ => by_polars(column, field, None),
    };
    pages?.into_iter().map(|page| Ok(compress(page, Vec::new(), options().compression)?)).collect()
}

fn options() -> WriteOptions {
    WriteOptions {
        statistics: StatisticsOptions::default(),
        compression: CompressionOptions::Zstd(None),
        version: Version::V1,
        data_page_size: None,
    }
}

/// Without an `encoding`, polars chooses.
fn by_polars(
    column: &Series,
    field: &ParquetType,
    encoding: Option<Encoding>,
) -> PolarsResult<Vec<Page>> {
    let array = column.rechunk().to_arrow(0, CompatLevel::newest());
    let encodings = encoding.map_or_else(|| get_dtype_encoding(array.dtype()), |one| vec![one]);
    array_to_columns(array, field.clone(), options(), &encodings)?.into_iter().flatten().collect()
}

fn of_integers(column: &Series, field: &ParquetType) -> PolarsResult<Vec<Page>> {
    let numbers = column.i64()?.rechunk();
    let numbers = numbers.cont_slice()?;
    if numbers.is_sorted_by(|one, next| one < next) {
        return by_polars(column, field, Some(Encoding::Plain));
    }
    let ends = |(least, most): (i64, i64), &number: &i64| (least.min(number), most.max(number));
    let (least, most) = numbers.iter().fold((i64::MAX, i64::MIN), ends);
    if most.abs_diff(least) > WIDEST_SPREAD {
        return by_polars(column, field, None);
    }
    let place = |number: i64| (number - least) as usize;
    let mut key_at = vec![0; place(most) + 1];
    numbers.iter().for_each(|&number| key_at[place(number)] = 1);
    let distinct = Vec::from_iter((least..=most).filter(|&number| key_at[place(number)] == 1));
    (0..).zip(&distinct).for_each(|(key, &number)| key_at[place(number)] = key);
    let keys = numbers.iter().map(|&number| key_at[place(number)]).collect();
    with_dictionary(column, field, &Series::new(PlSmallStr::EMPTY, distinct.repeat(2)), keys)
}

fn of_texts(column: &Series, field: &ParquetType) -> PolarsResult<Vec<Page>> {
    /// Looking through this many is quicker than hashing.
    const FEW: usize = 4;
    let (mut distinct, mut key_of) = (Vec::new(), HashMap::new());
    let key = |text| match distinct.iter().take(FEW).position(|&known| known == text) {
        Some(key) => key as u32,
        None => *key_of.entry(text).or_insert_with(|| {
            distinct.push(text);
            distinct.len() as u32 - 1
        }),
    };
    let keys = column.str()?.iter().flatten().map(key).collect();
    with_dictionary(column, field, &Series::new(PlSmallStr::EMPTY, distinct.repeat(2)), keys)
}

/// `sample` is the dictionary twice over. polars gives that the same dictionary page and statistics
/// as the whole column, so only the keys are left to write.
fn with_dictionary(
    column: &Series,
    field: &ParquetType,
    sample: &Series,
    keys: Vec<u32>,
) -> PolarsResult<Vec<Page>> {
    let rows = keys.len();
    if sample.len() <= rows
        && let Ok([dictionary, Page::Data(page)]) =
            <[Page; 2]>::try_from(by_polars(sample, field, None)?)
        && let (Page::Dict(_), DataPageHeader::V1(mut header)) =
            (&dictionary, page.header().clone())
    {
        let (mut bytes, last_key) = (Vec::new(), (sample.len() / 2 - 1) as u32);
        let key_bits = u32::BITS - last_key.leading_zeros();
        write_def_levels(&mut bytes, true, None, rows, Version::V1)?;
        bytes.push(key_bits as u8);
        hybrid_rle::encode(&mut bytes, keys.into_iter(), key_bits)?;
        header.num_values = rows as i32;
        let (header, bytes) = (DataPageHeader::V1(header), CowBuffer::Owned(bytes));
        return Ok(vec![
            dictionary,
            Page::Data(DataPage::new(header, bytes, page.descriptor, rows)),
        ]);
    }
    by_polars(column, field, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_those_that_polars_writes() {
        for rows in [10_i64, 4096, 70_000] {
            let integers = |name: &str, of: fn(i64) -> i64| {
                Column::new(name.into(), Vec::from_iter((0..rows).map(of)))
            };
            let texts = |name: &str, kinds: i64| {
                let texts = (0..rows).map(|row| format!("hero {}", row * 7919 % kinds));
                Column::new(name.into(), Vec::from_iter(texts))
            };
            let columns = vec![
                integers("rising", |row| 3 * row),
                integers("constant", |_| -4),
                integers("few", |row| row * row % 101 - 50),
                integers("many", |row| row * 7919 % 60_000),
                integers("wide", |row| [i64::MIN, 0, i64::MAX][row as usize % 3]),
                Column::new(
                    "gaps".into(),
                    Vec::from_iter((0..rows).map(|it| 9_i64.checked_rem(it))),
                ),
                texts("one name", 1),
                texts("some names", 300),
                texts("all names", rows),
            ];
            let frame = DataFrame::new(rows as usize, columns).unwrap();
            let [expected, found] = [false, true].map(|is_ours| {
                let mut file = Vec::new();
                let mut writer = ParquetWriter::new(&mut file).batched(frame.schema()).unwrap();
                if is_ours {
                    let fields = writer.parquet_schema().fields().iter().zip(frame.columns());
                    let pages =
                        fields.map(|(field, it)| compressed(it.as_materialized_series(), field));
                    let pages: Vec<_> = pages.collect::<PolarsResult<_>>().unwrap();
                    writer.write_row_group(rows as u64, &pages).unwrap();
                } else {
                    writer.write_batch(&frame).unwrap();
                }
                writer.finish().unwrap();
                drop(writer);
                file
            });
            assert!(found == expected, "{rows} rows");
        }
    }
}
