(** Checks the answer to a family of games whose utilities are linear in the parameter. Each profile
    is then an equilibrium on one closed interval. *)

From Coq Require Import Qreals.
From Gamecert Require Import Sums Pieces Fractions Enumeration.

Lemma le_reflect x y : Bool.reflect (Q2R x <= Q2R y) (Qle_bool x y).
Proof. apply Bool.iff_reflect. symmetry. apply le_spec. Qed.

Definition place (c : cut) : Q := match c with Below x | Above x => x end.

Definition precedes (c d : cut) : bool :=
  match c, d with
  | Above x, Below y => negb (Qle_bool y x)
  | _, _ => Qle_bool (place c) (place d)
  end.

Lemma precedes_spec c d t : precedes c d = true -> past d t -> past c t.
Proof.
  destruct c as [x|x], d as [y|y]; cbn; destruct (le_reflect x y), (le_reflect y x); easy || lra.
Qed.

Lemma inhabited_spec c d : precedes d c = false -> exists t, between c d t.
Proof.
  intros H. exists ((Q2R (place c) + Q2R (place d)) / 2). revert H. unfold between.
  destruct c as [x|x], d as [y|y]; cbn; destruct (le_reflect x y), (le_reflect y x); easy || lra.
Qed.

Definition inside (span : Q * Q) (t : R) : Prop := Q2R (fst span) <= t <= Q2R (snd span).
Definition is_empty (span : Q * Q) : bool := negb (Qle_bool (fst span) (snd span)).

(** The part of an interval on which height + t · slope is not negative. *)
Definition narrow (span : Q * Q) (height slope : Q) : Q * Q :=
  let '(low, high) := span in
  let root := Qred (- height / slope) in
  if Qle_bool slope 0 then
    if Qle_bool 0 slope then if Qle_bool 0 height then span else (1, 0)%Q
    else (low, if Qle_bool root high then root else high)
  else (if Qle_bool low root then root else low, high).

Lemma narrow_spec span h s t : inside (narrow span h s) t <-> inside span t /\
  0 <= Q2R h + t * Q2R s.
Proof.
  destruct span as [low high]. unfold narrow, inside. set (root := Qred _).
  assert (root_spec : Q2R s <> 0 -> Q2R h = - Q2R root * Q2R s).
  { intros N. unfold root. rewrite reduced_spec, Q2R_div, Q2R_opp; [now field|].
    intros E%Qeq_eqR. now rewrite zero_spec in E. }
  clearbody root. generalize zero_spec one_spec. intros Z U.
  destruct (le_reflect s 0); [destruct (le_reflect 0 s)|].
  - replace (Q2R s) with 0 by lra. destruct (le_reflect 0 h); cbn [fst snd]; lra.
  - rewrite root_spec by lra. destruct (le_reflect root high); cbn [fst snd]; intuition nra.
  - rewrite root_spec by lra. destruct (le_reflect low root); cbn [fst snd]; intuition nra.
Qed.

Section Family.
  Variables (shape : list nat) (u0 u1 : nat -> profile -> Q) (w : profile -> Q).

  Definition deviations := flat_map (fun i =>
    map (pair i) (seq 0 (nth i shape O))) (seq 0 (length shape)).

  Definition span_of s : list (nat * nat) -> Q * Q := fold_right (fun '(i, a) span =>
    if is_empty span then span else
      let height := (u0 i s - u0 i (deviate s i a))%Q in
      narrow span height (u1 i s - u1 i (deviate s i a) - height)) (0, 1)%Q.

  Definition covers span low high :=
    precedes (Below (fst span)) low && precedes high (Above (snd span)).
  Definition misses span low high :=
    precedes high (Below (fst span)) || precedes (Above (snd span)) low.

  Definition spans := filter (fun '(_, span) => negb (is_empty span))
    (map (fun s => (s, span_of s deviations)) (profiles shape)).

  Definition decided (found : list (profile * (Q * Q))) low high :=
    forallb (fun '(_, span) => covers span low high || misses span low high) found.
  Definition on (found : list (profile * (Q * Q))) low high :=
    map fst (filter (fun '(_, span) => covers span low high) found).

  Fixpoint divided found welfares low (pieces : list (cut * answer)) : bool :=
    match pieces with
    | [] => match low with Above (1 # 1) => true | _ => false end
    | (high, a) :: rest =>
        negb (precedes high low) && precedes (Below 0) low && precedes high (Above 1) &&
        decided found low high && reports shape w welfares (on found low high) a &&
        match rest with
        | [] => true
        | (next, _) :: _ =>
            existsb (fun '(_, span) => covers span low high && misses span high next ||
                                       misses span low high && covers span high next) found
        end && divided found welfares high rest
    end.

  Variables (utility : R -> nat -> profile -> R) (welfare : R -> profile -> R).
  Hypothesis linear : forall t i s, utility t i s = (1 - t) * Q2R (u0 i s) + t * Q2R (u1 i s).
  Hypothesis constant : forall t s, welfare t s = Q2R (w s).

  Lemma empty_spec span t : is_empty span = true -> ~ inside span t.
  Proof. unfold is_empty, inside. destruct (le_reflect (fst span) (snd span)); easy || lra. Qed.

  Lemma span_spec s t moves : inside (span_of s moves) t <->
    0 <= t <= 1 /\ Forall (fun '(i, a) => utility t i (deviate s i a) <= utility t i s) moves.
  Proof.
    induction moves as [|[i a] moves IH].
    - unfold inside. cbn [span_of fold_right fst snd]. rewrite zero_spec, one_spec. intuition.
    - rewrite Forall_cons_iff. cbn [span_of fold_right]. fold (span_of s moves).
      destruct (is_empty _) eqn:E; [apply (empty_spec _ t) in E; tauto|].
      rewrite narrow_spec, IH, !linear, !Q2R_minus. intuition lra.
  Qed.

  Lemma stable_spec s t : inside (span_of s deviations) t /\ is_profile shape s <->
    0 <= t <= 1 /\ is_equilibrium shape (utility t) s.
  Proof.
    rewrite span_spec, Forall_forall. unfold is_equilibrium, deviations. setoid_rewrite in_flat_map.
    setoid_rewrite in_map_iff. setoid_rewrite in_seq. split.
    - intros [[T H] P]. repeat split; try easy. intros i a I A. apply (H (i, a)).
      exists i. split; [lia|]. exists a. split; [easy | lia].
    - intros (T & P & H). repeat split; try easy. intros ? (i & I & a & <- & A). apply H; lia.
  Qed.

  Lemma spans_spec s span : In (s, span) spans <->
    is_profile shape s /\ span = span_of s deviations /\ is_empty span = false.
  Proof.
    unfold spans. rewrite filter_In, in_map_iff, Bool.negb_true_iff, <- in_profiles. split.
    - now intros [(? & [= -> <-] & ?) ?].
    - intros (? & -> & ?). eauto.
  Qed.

  Lemma covers_spec span low high t :
    covers span low high = true -> between low high t -> inside span t.
  Proof.
    intros [L H]%andb_prop [P N]. apply (precedes_spec _ _ t) in L; trivial. split; trivial.
    apply Rnot_lt_le. contradict N. now apply (precedes_spec _ _ t H).
  Qed.

  Lemma misses_spec span low high t :
    misses span low high = true -> between low high t -> ~ inside span t.
  Proof.
    intros [H|H]%Bool.orb_prop [P N] [A B]; apply (precedes_spec _ _ t) in H; trivial; [easy|].
    cbn in H. lra.
  Qed.

  Lemma on_spec low high t : decided spans low high = true -> between low high t -> 0 <= t <= 1 ->
    forall s, In s (on spans low high) <-> is_equilibrium shape (utility t) s.
  Proof.
    unfold decided, on. rewrite forallb_forall. intros D B T s. rewrite in_map_iff. split.
    - intros ([? span] & [= <-] & [(P & -> & _)%spans_spec C]%filter_In).
      apply stable_spec. eauto using covers_spec.
    - intros E. destruct (proj2 (stable_spec s t) (conj T E)) as [I P].
      assert (S : In (s, span_of s deviations) spans).
      { apply spans_spec. repeat split; trivial. destruct (is_empty _) eqn:N; trivial.
      now apply (empty_spec _ t) in N. }
      eexists (s, _). split; trivial. apply filter_In. split; [exact S|].
      apply D, Bool.orb_prop in S as [|M]; trivial. now apply (misses_spec _ _ _ t) in M.
  Qed.

  Lemma on_distinct low high : NoDup (on spans low high).
  Proof.
    unfold on, spans. induction (profiles_distinct shape) as [|s l fresh _ IH]; cbn [map filter];
      [constructor|].
    destruct (negb _); trivial. cbn [filter]. destruct (covers _ _ _); trivial.
    constructor; trivial.
    intros (? & E & [[(? & <- & ?)%in_map_iff _]%filter_In _]%filter_In)%in_map_iff. cbn in E.
    now subst.
  Qed.

  Lemma unit_spec low high t : precedes (Below 0) low = true -> precedes high (Above 1) = true ->
    between low high t -> 0 <= t <= 1.
  Proof.
    intros L H B. rewrite <- zero_spec, <- one_spec. apply (covers_spec (0, 1)%Q low high); trivial.
    now apply andb_true_intro.
  Qed.

  Theorem divided_sound pieces : forall low,
    divided spans (map w (profiles shape)) low pieces = true ->
      divides shape utility welfare low pieces.
  Proof.
    induction pieces as [|[high a] rest IH]; intros low; [now destruct low as [|[[|[]|] []]]|].
    cbn [divided divides]. rewrite !andb_true_iff, Bool.negb_true_iff.
    intros [[[[[[I%inhabited_spec L] H] D] A] X] later]. split; trivial. split; auto. intros t B.
    assert (T := unit_spec _ _ _ L H B). assert (O := on_spec _ _ _ D B T). split; [|split].
    - apply reports_sound with (4 := A); auto using on_distinct.
    - intros t' B' s. rewrite <- O. apply on_spec; eauto using unit_spec.
    - intros t' B' same. destruct rest as [|[next ?] rest]; [now destruct B'|].
      cbn [divided] in later. rewrite !andb_true_iff in later.
      assert (T' : 0 <= t' <= 1) by now apply (unit_spec high next).
      apply existsb_exists in X as ([s span] & (P & -> & _)%spans_spec & X).
      generalize (stable_spec s t) (stable_spec s t') (same s).
      apply Bool.orb_prop in X as [[C M]%andb_prop | [M C]%andb_prop];
        eapply covers_spec in C; try eassumption; eapply misses_spec in M; try eassumption;
          clear - C M T T' P; tauto.
  Qed.
End Family.
