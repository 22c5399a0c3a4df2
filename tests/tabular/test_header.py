import pytest

from rungs.tabular.header import Row, find_header


@pytest.mark.parametrize(
    ("sheet", "header_row"),
    [
        ("name,city / Ada,London / Alan,Wilmslow", 1),
        ("Staff / name,city / Ada,London", 2),
        ("Staff /  / name,,city / Ada,x,London", 3),
        ("name,age /  / Ada,36 / Alan,41", 1),
        (",name,city / a,Ada,London / b,Alan,Wilmslow", 1),
        (",total / a,1 / b,2", 1),
        ("region,2019,2020 / north,5,6 / south,7,8", 1),
        ("region,2024-01-01,2024-02-01 / north,5,6 / south,7,8", 1),
        ("age,10,20,30 / low,5,9,2 / high,7,8,1", 1),
        ("name,mass / text,kg / Ada,60 / Alan,70", 1),
        ("Who,Who,Size,Size / first,last,mass,height / Ada,Byron,60,165", 2),
        ("notes,on,top,,of,this / more,,,,,notes / a,b,c,d,e,f / x,1,2,3,4,5 / y,1,2,3,4,5", 3),
        ("Author:,Ada / Unit:,kg /  / item,mass / bolt,1 / nut,2", 4),
        ("item,mass / bolt,1 / nut,2 /  / tool,cost,owner / saw,3,Ada", 1),
        ("item,mass / bolt,NA / nut,unknown / pin,2 / rod,3 / cog,4", 1),
        ("name,city, / Ada,London, / Alan,Wilmslow,moved / Grace,York,", 1),
        ("Masses /  / mass / 1 / 2", 3),
        ("name,city,role / Ada,London,chair / Alan,York,clerk /  / tool,cost,owner / saw,3,Ada", 1),
        ("Details,,Values / ,label,value / ,hot,22 / ,cold,2", 2),
        ("name,city", 1),
        ("1,2,3 / 4,5,6", None),
        ("Ada,36,2020-01-02 / Alan,41,2021-03-04", None),
        ("Readings / 1.5,2 / 2.5,3", None),
    ],
)
def test_the_header_row(sheet, header_row):
    lines = enumerate(sheet.split(" / "), 1)
    rows = [Row.of(number, line.split(",")) for number, line in lines if line.strip()]
    index, headed = find_header(rows)
    assert (rows[index].number if headed else None) == header_row


def test_a_dash_among_units_names_nothing(tmp_path, read):
    (path := tmp_path / "a.csv").write_text("part,price,count\n,$,-\nbolt,1.5,4\nnut,0.5,9\n")
    assert read(path).facts.sheets[0].headers == ["part", "price $", "count"]


def test_terminal_colours_are_no_part_of_a_heading(tmp_path, read):
    (path := tmp_path / "a.csv").write_text("\x1b[32mpart,count\x1b[0m\nbolt,4\nnut,9\n")
    assert read(path).facts.sheets[0].headers == ["part", "count"]
