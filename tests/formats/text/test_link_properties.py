from tools.generate_link_properties import TARGET, module


def test_the_table_is_what_its_generator_writes(shared):
    assert TARGET.read_text("utf-8") == module(shared / "conformance/uts58")
