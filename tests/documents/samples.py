"""Invented statutes and specifications."""

ACT = """\
# 도서관 운영 및 지원에 관한 법률 (약칭: 도서관지원법)

## 제1장 총칙

### 제1조 (목적)
이 법은 도서관의 운영에 필요한 사항을 정함을 목적으로 한다.

### 제2조 (정의)
이 법에서 사용하는 용어의 뜻은 다음과 같다.
1. "자료"란 다음 각 목의 것을 말한다.
가. 인쇄한 책
나. 전자책
2. "이용자"란 회원증을 받은 사람을 말한다.

## 제2장 대출

### 제3조 (대출)
① 이용자는 자료를 14일 동안 대출할 수 있다.
② 대출 권수는 대통령령으로 정한다. <개정 2020. 1. 1.>

### 제3조의2 (연체료)
① 제3조제1항의 기간을 넘긴 이용자는 하루에 100원의 연체료를 내야 한다.
② 연체료의 징수에는 「공공요금법」 제7조 및 제8조를 준용한다.

### 제4조
삭제 <2019. 5. 1.>

### 제5조 (자료의 훼손 금지)
누구든지 자료를 훼손하여서는 아니 된다.

### 제6조 (사서의 임금)
사서에게는 매월 임금을 지급하여야 한다.

## 제3장 벌칙

### 제7조 (벌칙)
제5조를 위반한 자는 50만원 이하의 벌금에 처한다.

### 제8조 (준용)
이동도서관에 관하여는 제3조부터 제5조까지를 준용한다.

## 부칙 <제100호, 2018. 1. 1.>

제1조 (시행일) 이 법은 공포한 날부터 시행한다.
제2조 (연체료에 관한 경과조치) 이 법 시행 전의 연체료는 종전의 규정에 따른다.
"""
ACT_NAME = "도서관 운영 및 지원에 관한 법률"
ARTICLES = ["제1조", "제2조", "제3조", "제3조의2", "제4조", "제5조", "제6조", "제7조", "제8조"]

DECREE = """\
# 도서관 운영 및 지원에 관한 법률 시행령

제1조(목적) 이 영은 「도서관 운영 및 지원에 관한 법률」(이하 "법"이라 한다)에서 위임된 사항을 정한다.
제2조(대출 권수) 법 제3조제2항에 따른 권수는 별표 1과 같다.
제3조(예약) 제2조의 권수에는 예약한 것을 포함한다.

[별표 1] 권수의 기준
어른은 다섯 권, 어린이는 세 권으로 한다.
"""

OTHER_ACT = """\
# 공원시설보호법

제1조(목적) 이 법은 공원의 시설을 보호함을 목적으로 한다.
제2조(야영) 공원에서는 허가를 받아야 야영할 수 있다. 「공원법」 제3조의 구역은 제외한다.
제3조(화기) 공원에서는 화기를 사용할 수 없다.
"""

SPEC = """\
# Kettle specification

## Abbreviations

| HTR | Heating element |
| LID | Lid sensor |

## Requirements

| ID | Title | Statement | Parent |
|---|---|---|---|
| SYS-001 | Boiling | The kettle shall boil one litre within three minutes. | |
| SYS-002 | Dry protection | The kettle shall switch off when it is empty. | |
| SUB-010 | Power | The HTR shall draw 2 kW. | SYS-001 |
| SUB-011 | Coating | The HTR shall resist limescale, as SYS-002 assumes. | SUB-010 |
| SUB-012 | Dry protection sensor | The LID shall report an empty kettle. | SYS-002 |

## Tests

### TC-1 Boil time
Verifies: SYS-001, SUB-010
Procedure: Fill the kettle, watch the HTR and start the stopwatch.
Expected result: Steam appears in time.

### TC-2 Sensor
Verifies: SUB-012
Expected result: The lamp turns red.
"""

HANDBOOK = """\
# Travel handbook

## Flights
Staff fly economy class on journeys under six hours.

## Hotels
A hotel may cost up to 180 euros a night. Receipts must be kept for seven years.
"""

FILES = {"act.md": ACT, "decree.md": DECREE, "parks.md": OTHER_ACT, "kettle.md": SPEC, "handbook.md": HANDBOOK}


def stocked(nexus, files=FILES):
    for name, text in files.items():
        assert nexus.docs.upload(name, text.encode()).status == "added"
    return nexus


def locators(found):
    return [citation.locator for citation in found.citations]
