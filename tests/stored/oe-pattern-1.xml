<?xml version="1.0" encoding="utf-8"?>
<OBJECTS mandatory="false">
  <TUPLE type="record">
    <ATOM mandatory="true" type="league">
      <PATTERN><![CDATA[<h2>\s*([^<]+?)(?=\s*</h2>)]]></PATTERN>
    </ATOM>
    <LIST mandatory="false" type="clubs" count="4">
      <TUPLE type="clubs">
        <ATOM mandatory="false" type="name">
          <PATTERN><![CDATA[<b>\s*([^<]+?)(?=\s*</b>)]]></PATTERN>
        </ATOM>
        <ATOM mandatory="false" type="">
          <PATTERN><![CDATA[<i>\s*([^<]+?)(?=\s*</i>)]]></PATTERN>
        </ATOM>
      </TUPLE>
    </LIST>
  </TUPLE>
</OBJECTS>
<?debye {
  "format": "debye-wrapper",
  "version": 1,
  "examples": [
    {
      "league": "Coast",
      "clubs": [{"name": "Harbour Rovers"}, {"name": "Moor Athletic"}, {"name": "Ferry United"}]
    }
  ],
  "count": 3,
  "profile": {
    "pages": 1,
    "records": 3,
    "columns": {
      "league": {
        "records": 3,
        "filled": 3,
        "values": 3,
        "distinct": 3,
        "traits": {
          "kind": {"words": 3},
          "outline": {"words": 3},
          "length": {"4": 2, "5": 1},
          "words": {"0": 3},
          "opening": {"Co": 1, "Up": 1, "Va": 1},
          "ending": {"st": 1, "nd": 1, "le": 1},
          "case": {"title": 3}
        },
        "lengths": [4, 6],
        "digits": [0, 0],
        "samples": ["Coast"]
      },
      "clubs": {"records": 3, "filled": 2, "rank": 3},
      "clubs.name": {
        "records": 4,
        "filled": 4,
        "values": 4,
        "distinct": 4,
        "traits": {
          "kind": {"words": 4},
          "outline": {"words": 4},
          "length": {"7": 3, "8": 1},
          "words": {"1": 4},
          "opening": {"Ha": 1, "Mo": 1, "Fe": 1, "Qu": 1},
          "ending": {"rs": 2, "ic": 1, "ed": 1},
          "case": {"title": 4}
        },
        "lengths": [12, 16],
        "digits": [0, 0],
        "samples": ["Harbour Rovers", "Moor Athletic", "Ferry United"],
        "mark": "<p><b>",
        "rank": 1
      }
    },
    "inner_marks": ["h2", "p", "b", "i"],
    "record_size": 37
  }
}?>
