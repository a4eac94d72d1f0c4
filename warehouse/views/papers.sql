-- One row for each paper that prevalence counts, with the tallies of its references.
with titled as (
    select *, regexp_replace(lower(title), '[^\pL\pN]+', '', 'g') as title_key from documents
),
-- Without a DOI, a long title makes copies of documents that differ in format or are alike to the word.
namesakes as (
    select title_key, coalesce(any_value(doi), title_key) as shared_key from titled
    where length(title_key) >= 30
    group by title_key
    having count(distinct doi) <= 1 and coalesce(max(year) - min(year), 0) <= 1
        and (count(distinct format) = count(*) or (min(n_words) = max(n_words) and min(n_words) >= 500))
),
-- Of several copies, the fullest and best read stands for them all.
counted as (
    select * exclude (title_key, shared_key), count(*) over copies as copies
    from titled left join namesakes using (title_key)
    window copies as (partition by coalesce(doi, shared_key, doc_id))
    qualify row_number() over (
        copies order by status = 'ok' desc, text_level = 'full' desc, n_references > 0 desc,
            references_origin = 'extracted', n_references desc, doc_id
    ) = 1
),
tallies as (
    select
        doc_id,
        count(*) as refs,
        count(*) filter (suspect) as suspects,
        count(*) filter (verdict = 'RESOLVED') as resolved,
        count(*) filter (verdict = 'FABRICATED_IDENTIFIER') as fabricated_identifier,
        count(*) filter (verdict = 'MISMATCHED_TITLE') as mismatched_title,
        count(*) filter (verdict = 'MISMATCHED_YEAR') as mismatched_year,
        count(*) filter (verdict = 'MISMATCHED_AUTHOR') as mismatched_author,
        count(*) filter (verdict = 'MISMATCHED_VENUE') as mismatched_venue,
        count(*) filter (verdict = 'NOT_FOUND') as not_found,
        count(*) filter (verdict = 'UNVERIFIABLE') as unverifiable,
        count(*) filter (verdict = 'UNCHECKED') as unchecked,
        count(*) filter (verdict = 'UNCHECKED' and not suspect) as possible_suspects,
        count(*) filter (retracted) as retractions,
        -- A list with nothing to ask about counts too, but not alone: before any look-up there is no estimate.
        bool_or(len(asked) > 0) or (unchecked = 0 and exists (from refs where len(asked) > 0)) as looked_up
    from refs
    group by doc_id
),
sentence_tallies as (
    select
        doc_id,
        count(necessity) as judged_sentences,
        count(*) filter (cited) as cited_sentences,
        count(*) filter (citation_required) as claims_needing_source,
        count(*) filter (citation_required and not cited) as uncited_claims,
        count(*) filter (high_risk) as high_risk_claims
    from claims
    group by doc_id
),
citation_tallies as (
    select
        doc_id,
        count(support_score) as judged_citations,
        count(*) filter (support = 'UNRELATED') as unrelated_citations,
        count(*) filter (support = 'NO_EVIDENCE') as citations_without_evidence
    from citations
    group by doc_id
),
dismissals as (
    select
        doc_id,
        count(*) filter (kind = 'reference') as suspects,
        count(*) filter (kind = 'retraction') as retractions,
        count(*) filter (kind = 'paste') as passages,
        count(*) filter (support = 'UNRELATED') as unrelated,
        count(*) filter (kind = 'claim') as high_risk
    from cases left join (from citations where support = 'UNRELATED') using (doc_id, claim_id, ref_position)
    where decision = 'dismissed' and kind != 'mismatch'
    group by doc_id
),
passages as (
    select doc_id, count(*) as passages from findings semi join (from dismissals where passages > 0) using (doc_id)
    where detector = 'paste' and rule = 'passage' group by doc_id
),
missed as (
    select doc_id, count(*) as suspects from refs
    where not suspect and text_key in (
        select case_id[11:] from decisions where stands and decision = 'confirmed' and case_id like 'reference-%'
    )
    group by doc_id
)
select
    counted.*, t.* exclude (doc_id), s.* exclude (doc_id), c.* exclude (doc_id),
    t.suspects - coalesce(d.suspects, 0) + coalesce(missed.suspects, 0) as standing_suspects,
    t.retractions - coalesce(d.retractions, 0) as standing_retractions,
    paste_flag and coalesce(d.passages < passages.passages, true) as standing_paste,
    unrelated_citations - coalesce(d.unrelated, 0) as standing_unrelated,
    high_risk_claims - coalesce(d.high_risk, 0) as standing_high_risk
from counted left join tallies t using (doc_id)
left join sentence_tallies s using (doc_id) left join citation_tallies c using (doc_id)
left join dismissals d using (doc_id) left join passages using (doc_id) left join missed using (doc_id)
