"""What a column or a field can mean. A field's meaning sets its cleaning, and the prior for its weights."""

from enum import StrEnum

from .kinds import Kind


class Meaning(StrEnum):
    """Fields are put in this order, so that the order of a file's columns cannot change the links.

    The values are stored, and label the fields' keys. A new meaning also needs a place in the tables below,
    and its phrases in `headings`. Later stages weigh it as they do the others of its group.
    """

    FIRST_NAME = "first name"
    MIDDLE_NAME = "middle name"
    LAST_NAME = "last name"
    BIRTH_NAME = "birth name"
    FULL_NAME = "full name"
    SUFFIX = "suffix"
    NAME = "name"  # Of anything; the other columns and the values say of what.
    TITLE = "title"
    AUTHORS = "authors"
    BRAND = "brand"
    SEX = "sex"
    BIRTH_DATE = "date of birth"
    BIRTH_YEAR = "year of birth"
    BIRTH_ORDER = "birth order"  # Among twins.
    DATE = "date"
    YEAR = "year"
    MONTH = "month"
    DAY = "day"
    BIRTH_PLACE = "place of birth"
    HOUSE_NUMBER = "house number"
    ADDRESS = "address"
    TOWN = "town"
    POSTCODE = "postcode"
    REGION = "region"
    COUNTRY = "country"
    PHONE = "phone"
    EMAIL = "email"
    NATIONAL_NUMBER = "national number"  # Any number that one person has in every file.
    LAST_FOUR = "last four digits"  # Of a national number.
    IDENTIFIER = "identifier"  # Of a thing, given by a third party, so the same in both files.
    OCCUPATION = "occupation"
    VENUE = "venue"
    DESCRIPTION = "description"
    PRICE = "price"
    AGE = "age"
    ID = "ID"  # Given by the file's keeper.
    BOOKKEEPING = "bookkeeping"


PERSON_NAMES = (
    Meaning.FIRST_NAME,
    Meaning.MIDDLE_NAME,
    Meaning.LAST_NAME,
    Meaning.BIRTH_NAME,
    Meaning.FULL_NAME,
)
PERSON_NUMBERS = (Meaning.NATIONAL_NUMBER, Meaning.LAST_FOUR)
SHARED_NUMBERS = (*PERSON_NUMBERS, Meaning.IDENTIFIER)
BIRTHS = (Meaning.BIRTH_DATE, Meaning.BIRTH_YEAR)
OF_PEOPLE = (*PERSON_NAMES, *PERSON_NUMBERS, *BIRTHS)
DATES = (Meaning.BIRTH_DATE, Meaning.DATE)
YEARS = (Meaning.BIRTH_YEAR, Meaning.YEAR)
ORDINALS = (Meaning.SUFFIX, Meaning.BIRTH_ORDER)  # These exist to tell relatives apart.
HOME = (Meaning.HOUSE_NUMBER, Meaning.ADDRESS, Meaning.TOWN, Meaning.POSTCODE)

# The kind of a column whose meaning is known. The values decide that of the others.
KINDS = {
    **dict.fromkeys((*PERSON_NAMES, Meaning.TOWN, Meaning.BIRTH_PLACE), Kind.NAME),
    **dict.fromkeys((Meaning.ADDRESS, Meaning.EMAIL, Meaning.AUTHORS, Meaning.DESCRIPTION), Kind.TEXT),
    **dict.fromkeys((Meaning.POSTCODE, Meaning.PHONE, Meaning.HOUSE_NUMBER, *SHARED_NUMBERS), Kind.CODE),
    **dict.fromkeys((Meaning.SEX, *ORDINALS, Meaning.MONTH, Meaning.DAY), Kind.CATEGORY),
    **dict.fromkeys(BIRTHS, Kind.DATE),
}

# Those that can be chosen by hand, in the order shown. Each needs a kind.
ON_OFFER = (
    *PERSON_NAMES,
    Meaning.SUFFIX,
    Meaning.SEX,
    *BIRTHS,
    Meaning.BIRTH_ORDER,
    *PERSON_NUMBERS,
    Meaning.PHONE,
    Meaning.EMAIL,
    Meaning.ADDRESS,
    Meaning.TOWN,
    Meaning.POSTCODE,
)
