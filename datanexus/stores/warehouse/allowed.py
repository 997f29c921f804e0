"""All that a query may be made of. A deny-list would miss the likes of `query_to_xml`."""

from sqlglot import exp

# Both lists are by sqlglot's class, so one entry covers every dialect's spelling.
_SYNTAX = """
    Select Union Intersect Except Subquery With CTE From Join Lateral Where Group Having Qualify Order Ordered Limit
    LimitOptions Offset Fetch Distinct Rollup Cube GroupingSets Values Tuple Table TableAlias Alias Column Identifier
    Star Var Literal National RawString ByteString Boolean Null Interval IntervalSpan DataType DataTypeParam Paren
    Window WindowSpec Filter WithinGroup IgnoreNulls RespectNulls AtTimeZone FromTimeZone Collate Escape Bracket
    And Or Xor Not Neg Pos Add Sub Mul Div IntDiv Mod DPipe BitwiseAnd BitwiseOr BitwiseXor BitwiseNot
    BitwiseLeftShift BitwiseRightShift EQ NEQ GT GTE LT LTE NullSafeEQ NullSafeNEQ Is In Between Like ILike Glob
    SimilarTo Overlaps Exists Any All Case If Cast TryCast Try SafeFunc JSONPath JSONPathRoot JSONPathKey
    JSONPathSubscript
"""
_FUNCTIONS = """
    Count CountIf Sum Avg Min Max Median Mode AnyValue ArgMax ArgMin First Last Stddev StddevPop StddevSamp Variance
    VariancePop Corr CovarPop CovarSamp RegrSlope RegrIntercept RegrR2 PercentileCont PercentileDisc Quantile
    ApproxDistinct ApproxQuantile LogicalAnd LogicalOr GroupConcat ArrayAgg Grouping
    RowNumber Rank DenseRank PercentRank CumeDist Ntile Lag Lead FirstValue LastValue NthValue
    Coalesce Nullif Nvl2 DecodeCase EqualNull Greatest Least Typeof Convert ToChar ToNumber ToDouble NumberToStr
    Abs Ceil Floor Round Trunc Sign Sqrt Cbrt Pow Exp Ln Log Pi Radians Degrees Sin Cos Tan Asin Acos Atan Atan2 Rand
    SafeDivide WidthBucket IsNan
    Lower Upper Initcap Length Trim Pad Left Right Substring SubstringIndex SplitPart Replace Translate Reverse Concat
    ConcatWs Format StrPosition Contains StartsWith EndsWith Ascii Unicode Chr Hex MD5 Array ArraySize ArrayContains
    ArrayToString RegexpLike RegexpILike RegexpFullMatch RegexpExtract RegexpSubstr RegexpReplace
    JSONExtract JSONExtractScalar JSONBExtract JSONBExtractScalar
    CurrentDate CurrentTime CurrentDatetime CurrentTimestamp Localtimestamp Date Time Datetime Timestamp Extract Year
    Quarter Month Monthname Week WeekOfYear WeekStart YearOfWeek YearOfWeekIso Day Dayname DayOfMonth DayOfWeek
    DayOfWeekIso DayOfYear Hour Minute Second LastDay NextDay AddMonths MonthsBetween MakeInterval ToDays
    DateAdd DateSub DateDiff DateTrunc DateBin DatetimeAdd DatetimeSub DatetimeDiff DatetimeTrunc TimestampAdd
    TimestampSub TimestampDiff TimestampTrunc TimeAdd TimeSub TimeDiff DateFromParts TimestampFromParts ConvertTimezone
    DateStrToDate DateToDateStr StrToDate StrToTime StrToUnix TimeStrToDate TimeStrToTime TimeToStr TimeToTimeStr
    TimeToUnix UnixToStr UnixToTime TsOrDsAdd TsOrDsDiff TsOrDsToDate TsOrDsToDatetime TsOrDsToTimestamp TsOrDsToTime
    FromISO8601Date FromISO8601Timestamp ParseDatetime
"""
_UNPARSED_FUNCTIONS = """
    julianday unixepoch strftime date time datetime timediff total printf instr age now date_part datepart datename
    make_date makedate weekday isodow yearweek dayofweek period_diff period_add adddate subdate unix_timestamp
    time_to_sec date_format to_date to_char trunc truncate mod btrim format_date lengthb octet_length sysdate
    try_strptime
"""

NODES: frozenset[type[exp.Expr]] = frozenset(getattr(exp, name) for name in (_SYNTAX + _FUNCTIONS).split())
FUNCTION_NAMES = frozenset(_UNPARSED_FUNCTIONS.split())
"""Functions for which sqlglot has no class, in some dialect."""
