(** The kernel's axioms of quantifiers, folds and integers, proved. Each has the very shape that
    gamecert/kernel/schemas.py gives it. Nothing here is trusted. *)

From Coq Require Import ZArith List Lra Lia Classical.
From Gamecert Require Import Analysis.
From Gamecert Require Export Ranges.
Import ListNotations.
Open Scope R_scope.

Local Notation whole x := (floor x = x%R).

Lemma suppose (A B : Prop) : (A -> B) -> ~ A \/ B.
Proof. apply imply_to_or. Qed.

Tactic Notation "suppose" ident(H) := refine (suppose _ _ _); intro H.

(** * Integers *)

Lemma whole_integer z : whole (IZR z).
Proof. apply floor_unique. lra. Qed.

Lemma whole_spec x : whole x <-> exists z, x = IZR z.
Proof. split; [intros <-; now eexists | intros [z ->]; apply whole_integer]. Qed.

Lemma whole_operation (f : R -> R -> R) g :
  (forall y z, IZR (g y z) = f (IZR y) (IZR z)) -> forall a b, whole a -> whole b -> whole (f a b).
Proof. intros H a b [y ->]%whole_spec [z ->]%whole_spec. rewrite <- H. apply whole_integer. Qed.

Lemma whole_power a n : whole a -> whole (a ^ n).
Proof. intros [z ->]%whole_spec. rewrite pow_IZR. apply whole_integer. Qed.

Lemma whole_branch c a b : whole a -> whole b -> whole (branch c a b).
Proof. intros. now branches. Qed.

Lemma whole_gap a : whole a -> whole a /\ (a <= 0 \/ 1 <= a).
Proof. intros H. split; trivial. rewrite <- H. apply floor_gap. Qed.

Ltac whole_parts :=
  lazymatch goal with
  | |- floor (IZR ?z) = _ => exact (whole_integer z)
  | |- floor (floor ?a) = _ => exact (whole_integer (Int_part a))
  | |- floor (?a + ?b) = _ => refine (whole_operation _ _ plus_IZR a b _ _); whole_parts
  | |- floor (?a - ?b) = _ => refine (whole_operation _ _ minus_IZR a b _ _); whole_parts
  | |- floor (?a * ?b) = _ => refine (whole_operation _ _ mult_IZR a b _ _); whole_parts
  | |- floor (?a ^ ?n) = _ => refine (whole_power a n _); whole_parts
  | |- floor (branch ?c ?a ?b) = _ => refine (whole_branch c a b _ _); whole_parts
  | H : ?G |- ?G => exact H
  end.

Lemma whole_before a b : whole a -> whole b -> a < b -> a + 1 <= b.
Proof.
  intros [y ->]%whole_spec [z ->]%whole_spec H%lt_IZR. rewrite <- plus_IZR. apply IZR_le. lia.
Qed.

(** * Ranges *)

Lemma round_up_le x z : (round_up x <= z)%Z <-> x <= IZR z.
Proof.
  unfold round_up. destruct (floor_bounds (- x)) as [A B]. unfold floor in *. split; intro H.
  - apply IZR_le in H. rewrite opp_IZR in H. lra.
  - assert (- z < Int_part (- x) + 1)%Z; [|lia]. apply lt_IZR. rewrite opp_IZR, plus_IZR. lra.
Qed.

Lemma round_up_gt x z : (z < round_up x)%Z <-> IZR z < x.
Proof. rewrite Z.lt_nge, round_up_le. lra. Qed.

Lemma integers_in_spec low high i :
  In i (integers_in low high) <-> whole i /\ low <= i /\ i < high.
Proof.
  unfold integers_in. rewrite in_map_iff, whole_spec. split.
  - intros (k & <- & H%in_seq). rewrite <- round_up_le, <- round_up_gt. split; [eauto | lia].
  - intros ([z ->] & A%round_up_le & B%round_up_gt). exists (Z.to_nat (z - round_up low)).
    rewrite in_seq. split; [f_equal |]; lia.
Qed.

Lemma no_integers low high :
  (forall i, whole i -> low <= i -> i < high -> False) -> integers_in low high = [].
Proof.
  intros H. destruct (integers_in low high) as [|i rest] eqn:E; trivial.
  destruct (proj1 (integers_in_spec low high i)) as (W & A & B); [rewrite E; now left|].
  now destruct (H i).
Qed.

Lemma integers_up_to low high k : whole k -> k < high -> high <= k + 1 -> low <= k ->
  integers_in low high = integers_in low k ++ [k].
Proof.
  intros [z ->]%whole_spec A%round_up_gt B C%round_up_le. unfold integers_in.
  rewrite <- plus_IZR, <- round_up_le in B.
  assert (round_up (IZR z) <= z)%Z by (apply round_up_le; lra).
  assert (z - 1 < round_up (IZR z))%Z by (apply round_up_gt; rewrite minus_IZR; lra).
  replace (Z.to_nat (round_up high - round_up low))
    with (S (Z.to_nat (round_up (IZR z) - round_up low))) by lia.
  rewrite seq_S, map_app. cbn [map]. do 3 f_equal. lia.
Qed.

(** * Quantifiers *)

Section Quantifiers.
  Variables (low high : R) (P : R -> Prop).

  Lemma instance_forall a : (forall x, P x) -> P a.
  Proof. auto. Qed.

  Lemma instance_exists a : ~ (exists x, P x) -> ~ P a.
  Proof. eauto. Qed.

  Lemma instance_all a : ~ all_in low high P \/ ~ whole a \/ ~ low <= a \/ ~ a < high \/ P a.
  Proof. repeat (apply suppose; intro). auto. Qed.

  Lemma instance_any a : ~ ~ any_in low high P \/ ~ whole a \/ ~ low <= a \/ ~ a < high \/ ~ P a.
  Proof. suppose N. suppose W. suppose A. suppose B. intro. apply N. now exists a. Qed.

  Let somewhere (A : Prop) (B : R -> Prop) :
    ((forall c, ~ B c) -> A) -> exists c, A \/ B c.
  Proof.
    intros H. destruct (classic (exists c, B c)) as [[c ?]|N]; [eauto|].
    exists 0. left. apply H. now apply not_ex_all_not.
  Qed.

  Lemma witness_forall : exists c, (forall x, P x) \/ ~ P c.
  Proof. apply somewhere. intros H x. apply NNPP, H. Qed.

  Lemma witness_exists : exists c, (exists x, P x) -> ~ ~ P c.
  Proof. destruct (classic (exists c, P c)) as [[c ?]|N]; [exists c | exists 0]; tauto. Qed.

  Lemma witness_all : exists c, all_in low high P \/ whole c /\ low <= c /\ c < high /\ ~ P c.
  Proof. apply somewhere. intros H i W A B. apply NNPP. generalize (H i). tauto. Qed.

  Lemma witness_any : exists c, any_in low high P -> whole c /\ low <= c /\ c < high /\ ~ ~ P c.
  Proof. destruct (classic (any_in low high P)) as [[c ?]|N]; [exists c | exists 0]; tauto. Qed.

  Lemma induction_all :
    exists c, all_in low high P \/ whole c /\ low <= c /\ c < high /\ ~ P c /\ all_in low c P.
  Proof.
    apply somewhere. intros H i [z ->]%whole_spec A. assert (L := proj2 (round_up_le _ _) A).
    revert A. pattern z. apply Zlt_lower_bound_ind with (2 := L). clear z L. intros z IH _ A B.
    apply NNPP. intro N. apply (H (IZR z)). repeat split; trivial using whole_integer.
    intros j [y ->]%whole_spec C D. apply IH; try lra. now rewrite round_up_le; auto using lt_IZR.
  Qed.
End Quantifiers.

(** * Unfolding *)

Section Unfolding.
  Variables low high k : R.

  Let unfolds (empty step : Prop) :=
    (high <= low -> empty) /\
    (~ whole k \/ ~ k < high \/ ~ high <= k + 1 \/ (k < low -> empty) /\ (low <= k -> step)).

  Let by_range (empty step : Prop) :
    (integers_in low high = [] -> empty) ->
    (whole k -> integers_in low high = integers_in low k ++ [k] -> step) -> unfolds empty step.
  Proof.
    intros E S. split; [intro; apply E, no_integers; intros; lra|].
    suppose W. suppose A. suppose B. split; intro C; auto using integers_up_to.
    apply E, no_integers. intros i I **. generalize (whole_before k i W I). lra.
  Qed.

  Lemma unfold_sum f :
    unfolds (sum_over low high f = 0) (sum_over low high f = sum_over low k f + f k).
  Proof.
    unfold sum_over. apply by_range; [now intros -> | intros _ ->].
    now rewrite map_app, fold_left_app.
  Qed.

  Lemma unfold_product f :
    unfolds (product_over low high f = 1) (product_over low high f = product_over low k f * f k).
  Proof.
    unfold product_over. apply by_range; [now intros -> | intros _ ->].
    now rewrite map_app, fold_left_app.
  Qed.

  Let unfold_extreme (pick : R -> R -> R) (stays : R -> R -> Prop) f :
    (forall a b, pick a b = If stays a b then a else b) ->
    let over top := let values := map f (integers_in low top) in
                    fold_left pick values (hd 0 values) in
    unfolds True (over high = If low + 1 <= k /\ stays (over k) (f k) then over k else f k).
  Proof.
    intros picks over. apply by_range; trivial. intros W E.
    assert (first : low + 1 <= k <-> integers_in low k <> []).
    { split.
      - intros H N. apply (@in_nil R (k - 1)). rewrite <- N. apply integers_in_spec.
        split; [whole_parts | lra].
      - intros N. apply NNPP. contradict N. apply no_integers. intros i I **.
        generalize (whole_before i k I W). lra. }
    unfold over. rewrite E, map_app. cbv zeta. rewrite fold_left_app.
    destruct (integers_in low k); cbn [map app hd fold_left]; rewrite picks at 1.
    - branches; tauto.
    - assert (low + 1 <= k) by now apply first. branches; tauto.
  Qed.

  Lemma unfold_max f : unfolds True (max_over low high f =
    If low + 1 <= k /\ f k < max_over low k f then max_over low k f else f k).
  Proof.
    apply (unfold_extreme Rmax (fun a b => b < a)). intros. unfold Rmax.
    destruct Rle_dec; branches; lra.
  Qed.

  Lemma unfold_min f : unfolds True (min_over low high f =
    If low + 1 <= k /\ min_over low k f < f k then min_over low k f else f k).
  Proof.
    apply (unfold_extreme Rmin Rlt). intros. unfold Rmin. destruct Rle_dec; branches; lra.
  Qed.

  Let all_listed top P : all_in low top P <-> Forall P (integers_in low top).
  Proof.
    rewrite Forall_forall. split; intros H i; generalize (H i), (integers_in_spec low top i); tauto.
  Qed.

  Let any_listed top P : any_in low top P <-> Exists P (integers_in low top).
  Proof.
    rewrite Exists_exists.
    split; intros [i H]; exists i; generalize (integers_in_spec low top i); tauto.
  Qed.

  Lemma unfold_all P : unfolds (all_in low high P) (all_in low high P <-> all_in low k P /\ P k).
  Proof.
    apply by_range; rewrite !all_listed; [now intros -> | intros _ ->].
    rewrite Forall_app, Forall_cons_iff, Forall_nil_iff. tauto.
  Qed.

  Lemma unfold_any P : unfolds (~ any_in low high P) (any_in low high P <-> any_in low k P \/ P k).
  Proof.
    apply by_range; rewrite !any_listed; [now intros -> | intros _ ->].
    rewrite Exists_app, Exists_cons, Exists_nil. tauto.
  Qed.
End Unfolding.

(** * Congruence *)

Lemma same_at {A} {f g : R -> A} {a b} : f = g -> a = b -> f a = g b.
Proof. now intros -> ->. Qed.

Section Congruence.
  Variables (low high : R) (f : R -> R) (low' high' : R) (g : R -> R).

  Let respects (over : R -> R -> (R -> R) -> R) :=
    ~ low = low' \/ ~ high = high' \/ ~ all_in low high (fun i => f i = g i) \/
    over low high f = over low' high' g.

  Let by_values (fold : list R -> R) : respects (fun a b h => fold (map h (integers_in a b))).
  Proof.
    suppose A. suppose B. suppose H. rewrite <- A, <- B. f_equal. apply map_ext_in.
    intros i (W & C & D)%integers_in_spec. now apply H.
  Qed.

  Lemma congruence_sum : respects sum_over.
  Proof. exact (by_values (fun values => fold_left Rplus values 0)). Qed.

  Lemma congruence_product : respects product_over.
  Proof. exact (by_values (fun values => fold_left Rmult values 1)). Qed.

  Lemma congruence_max : respects max_over.
  Proof. exact (by_values (fun values => fold_left Rmax values (hd 0 values))). Qed.

  Lemma congruence_min : respects min_over.
  Proof. exact (by_values (fun values => fold_left Rmin values (hd 0 values))). Qed.
End Congruence.

(** * Recursion *)

Lemma recursion {A} (initial : A) (step : R -> A -> A) :
  exists F : R -> A, F 0 = initial /\ forall t, whole t -> 0 <= t -> F (t + 1) = step t (F t).
Proof.
  set (run := nat_rect (fun _ => A) initial (fun n => step (IZR (Z.of_nat n)))).
  assert (part : forall z, Int_part (IZR z) = z) by (intro; apply eq_IZR, whole_integer).
  exists (fun t => run (Z.to_nat (Int_part t))). split; [now rewrite part|].
  intros t [z ->]%whole_spec H%le_IZR. rewrite <- plus_IZR, !part.
  replace (Z.to_nat (z + 1)) with (S (Z.to_nat z)) by lia. cbn. now rewrite Z2Nat.id.
Qed.
