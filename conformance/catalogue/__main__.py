"""Write the cases and their schema again."""

from conformance.catalogue import cases, schema
from refca.checking.suite.json_files import FOLDER
from refca.output.saving import write_file

if __name__ == "__main__":
    write_file(schema.PATH, schema.fresh_schema())
    for case in cases():
        path = FOLDER / "cases" / f"{case.id}.json"
        path.parent.mkdir(exist_ok=True)
        case.save(path)
