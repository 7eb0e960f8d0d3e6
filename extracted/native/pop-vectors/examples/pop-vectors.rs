//! Prints `vectors/ml-kem-pop.json`.

fn main() -> Result<(), kemtls_pop_vectors::Error> {
    print!("{}", kemtls_pop_vectors::generate()?);
    Ok(())
}
