(** A checker for refutations, and the proof that it is sound. Nothing here is trusted. *)

From Coq Require Import QArith Qreals List Lra Lia Classical_Prop MSetPositive.
From Coquelicot Require Import Coquelicot.
From Gamecert Require Export Notions Polynomials Table Syntax.
From Gamecert Require Import Analysis.
Import ListNotations.
Open Scope R_scope.

(** A formula that comes with a proof that it holds everywhere. *)
Record fact := { says : formula; valid : forall M e, holds M e says }.

(** A term of a sum that is not negative, given what is known. *)
Inductive summand :=
| Weight (n d : positive)
| Factor (l : literal) (s : summand)
| Square (p : poly) (s : summand)
| Vanishing (multiplier : poly) (k j : positive)
| Plus (s t : summand).

Inductive proof :=
| Clash (k : positive)
| Unit (l : literal) (k : positive) (rest : proof)
| Cases (l : literal) (if_true if_false : proof)
| Use (f : fact) (rest : proof)
| Combine (s : summand)
| Integrate (x : positive) (lower body : poly) (defined : literal) (kept : list literal)
            (ps : pieces) (rest : proof)
with pieces := Done | Piece (upper : poly) (coefficients : list poly) (p : proof) (ps : pieces).

Scheme proof_mutual := Induction for proof Sort Prop
with pieces_mutual := Induction for pieces Sort Prop.
Combined Scheme proofs_ind from proof_mutual, pieces_mutual.

Definition knows (K : PositiveSet.t) l := PositiveSet.mem (code l) K.
Definition learn l (K : PositiveSet.t) := PositiveSet.add (code l) K.
Definition learn_all ls := fold_right learn PositiveSet.empty (Yes 1 :: ls).

(** c₀ xⁿ + c₁ xⁿ⁺¹ + …, and its integral from a to b. *)
Fixpoint series (x : positive) (n : nat) (cs : list poly) : term :=
  match cs with [] => Int 0 | c :: cs => Add (Mul (Poly c) (Pow (Var x) n)) (series x (S n) cs) end.

Fixpoint area (a b : poly) (n : nat) (cs : list poly) : poly :=
  match cs with
  | [] => []
  | c :: cs => plus (scale [] (1 # Pos.of_succ_nat n) (times c (minus (power b (S n)) (power a (S
    n)))))
                    (area a b (S n) cs)
  end.

Section Check.
  Variable table : positive -> definition.
  Variable candidates : definition -> list positive.
  Let literal_of := proposition table candidates.

  Definition violated K k : bool :=
    match table k with
    | DAll ms => if knows K (Yes k) && existsb (fun m => knows K (negate m)) ms then true
                 else knows K (No k) && forallb (knows K) ms
    | _ => false
    end.

  (** The polynomial that a known comparison says is not negative. *)
  Definition gap K l : option poly :=
    match knows K l, table (number l) with
    | true, DPositive p => Some (if l then p else opposite p)
    | _, _ => None
    end.

  (** The sum, and whether it is strictly positive. *)
  Fixpoint total K (s : summand) : option (poly * bool) :=
    match s with
    | Weight n d => Some (constant (Zpos n # d), true)
    | Factor l s => let? g := gap K l in let? (p, strict) := total K s in
                    Some (times p g, if l then strict else false)
    | Square r s => let? (p, _) := total K s in Some (times p (times r r), false)
    | Vanishing m k j => let? g := gap K (No k) in let? h := gap K (No j) in
                         if plus g h then Some (times m g, false) else None
    | Plus s t => let? (p, a) := total K s in let? (q, b) := total K t in Some (plus p q, a || b)
    end.

  Definition steady x := forallb (ignores table 2000 x).

  Fixpoint refutes K (p : proof) : bool :=
    match p with
    | Clash k => knows K (Yes k) && knows K (No k)
    | Unit l k rest => if violated (learn (negate l) K) k then refutes (learn l K) rest else false
    | Cases l p q => if refutes (learn l K) p then refutes (learn (negate l) K) q else false
    | Use f rest =>
        match literal_of (says f) with Some l => refutes (learn l K) rest | None => false end
    | Combine s => match total K s with Some ([], true) => true | _ => false end
    | Integrate x a body defined kept ps rest =>
        match
          (let? (b, sum) := areas K x body defined kept a ps in
          literal_of (both (Integrable x (Poly a) (Poly b) (Poly body) (Lit defined))
                           (Equal (Integral x (Poly a) (Poly b) (Poly body)) (Poly sum))))
        with
        | Some l => forallb (knows K) kept && steady x (map number kept) && refutes (learn l K) rest
        | None => false
        end
    end
  with areas K x body defined kept (a : poly) (ps : pieces) : option (poly * poly) :=
    match ps with
    | Done => Some (a, [])
    | Piece b cs p ps =>
        let? ordered := literal_of (AtMost (Poly a) (Poly b)) in
        let? above := literal_of (Less (Poly a) (Var x)) in
        let? below := literal_of (Less (Var x) (Poly b)) in
        let? agrees := literal_of (both (Lit defined) (Equal (Poly body) (series x 0 cs))) in
        let? (last, sum) := areas K x body defined kept b ps in
        if knows K ordered && forallb (fun c => steady x (symbols c)) (a :: b :: cs)
           && refutes (learn_all (above :: below :: negate agrees :: kept)) p
        then Some (last, plus (area a b 0 cs) sum) else None
    end.

  Definition proves (f : formula) (p : proof) : bool :=
    match literal_of f with Some l => refutes (learn_all [negate l]) p | None => false end.

  Variable M : point -> positive -> R.
  Hypothesis HM : is_model table M.
  Hypothesis first : table 1 = DAll [].

  Let literal_sound f l : literal_of f = Some l -> forall e, truth (M e) l <-> holds M e f.
  Proof. now apply normal_sound. Qed.

  Definition true_at e K := forall l, knows K l = true -> truth (M e) l.

  Lemma learn_sound e l K : truth (M e) l -> true_at e K -> true_at e (learn l K).
  Proof.
    intros L H m [E|]%PositiveSet.add_spec; [|now apply H].
    now replace m with l by (destruct l, m; cbn in E; congruence).
  Qed.

  Lemma learn_all_sound e ls : List.Forall (truth (M e)) ls -> true_at e (learn_all ls).
  Proof.
    intros H. apply learn_sound; [now apply truth_first with table|].
    induction H; [easy | now apply learn_sound].
  Qed.

  Lemma violated_sound e K k : true_at e K -> violated K k <> true.
  Proof.
    intros H. unfold violated. assert (E := HM e k). destruct (table k); try easy.
    destruct (_ && existsb _ _) eqn:B.
    - apply andb_prop in B as [Y%H (m & I & N%H%truth_negate)%existsb_exists]. cbn in *.
      rewrite E, indicator_positive, Forall_forall in Y. auto.
    - intros [N%H A]%andb_prop. apply N. rewrite E. apply indicator_positive, Forall_forall.
      rewrite forallb_forall in A. auto.
  Qed.

  Lemma gap_sound e K l g : true_at e K -> gap K l = Some g ->
    if l then 0 < value (M e) g else 0 <= value (M e) g.
  Proof.
    intros H. unfold gap. destruct (knows K l) eqn:L; [apply H in L | easy].
    assert (E := HM e (number l)). destruct (table (number l)); try easy. intros [= <-].
    destruct l; cbn [truth number meaning] in *; rewrite ?opposite_value; lra.
  Qed.

  Lemma total_sound e K : true_at e K -> forall s p strict, total K s = Some (p, strict) ->
    if strict then 0 < value (M e) p else 0 <= value (M e) p.
  Proof.
    intros H. induction s; cbn [total]; intros q strict E; succeeded;
      repeat match goal with
      | G : gap _ _ = Some _ |- _ => apply (gap_sound e) in G; [|exact H]
      | r : (poly * bool)%type |- _ => destruct r; succeeded
      | I : forall _ _, Some _ = Some _ -> _ |- _ => specialize (I _ _ eq_refl)
      end; autorewrite with poly.
    - now apply Q2R_positive.
    - destruct l, b; nra.
    - destruct b; nra.
    - assert (Z := plus_value (M e) p p0). destruct (plus p p0); [|easy]. succeeded.
      rewrite times_value. cbn in Z. replace (value (M e) p) with 0; lra.
    - destruct b, b0; cbn; lra.
  Qed.

  Lemma steady_sound x ks e u k : steady x ks = true -> In k ks -> M (move e x u) k = M e k.
  Proof. unfold steady. rewrite forallb_forall. eauto using ignores_sound. Qed.

  Lemma area_sound e x a b cs :
    (forall c u, In c cs -> value (M (move e x u)) c = value (M e) c) -> forall n,
    is_RInt (fun u => eval M (move e x u) (series x n cs)) (value (M e) a) (value (M e) b)
            (value (M e) (area a b n cs)).
  Proof.
    induction cs as [|c cs IH]; intros H n; cbn [series area eval].
    - evar_last; [apply @is_RInt_const | apply Rmult_0_r].
    - rewrite plus_value. apply @is_RInt_plus; [|auto with datatypes].
      apply is_RInt_ext with (fun u => value (M e) c * u ^ n).
      { intros. rewrite H by now left. unfold move. now rewrite Pos.eqb_refl. }
      evar_last; [apply @is_RInt_scal, is_RInt_pow|]. rewrite scale_value. autorewrite with poly.
      rewrite INR_IZR_INZ. unfold Q2R, scal; cbn. unfold mult; cbn. lra.
  Qed.

  Lemma refutes_sound :
    (forall p K e, true_at e K -> refutes K p <> true) /\
    (forall ps K e x body defined kept a b sum, true_at e K ->
       (forall u, List.Forall (truth (M (move e x u))) kept) ->
       areas K x body defined kept a ps = Some (b, sum) ->
       has_area (value (M e) a) (value (M e) b) (fun u => value (M (move e x u)) body)
                (fun u => truth (M (move e x u)) defined) (value (M e) sum)).
  Proof.
    apply proofs_ind; cbn [refutes areas].
    - intros k K e H [Y%H N%H]%andb_prop. easy.
    - intros l k p IH K e H [V R]%andb_prop.
      destruct (classic (truth (M e) l)) as [|N%truth_negate].
      + revert R. now apply IH with e, learn_sound.
      + revert V. now apply violated_sound with e, learn_sound.
    - intros l p IHp q IHq K e H [P Q]%andb_prop.
      destruct (classic (truth (M e) l)) as [|N%truth_negate].
      + revert P. now apply IHp with e, learn_sound.
      + revert Q. now apply IHq with e, learn_sound.
    - intros f p IH K e H. destruct (literal_of _) eqn:L; [|easy].
      apply IH with e, learn_sound; trivial. apply (literal_sound _ _ L), valid.
    - intros s K e H. destruct (total K s) as [[[|] [|]]|] eqn:T; try easy.
      apply (total_sound e) in T; trivial. cbn in T. lra.
    - intros x a body defined kept ps IHps p IH K e H.
      destruct (areas _ _ _ _ _ _ _) as [[b sum]|] eqn:A; [|easy].
      destruct (literal_of _) eqn:L; [|easy]. intros [[F S]%andb_prop R]%andb_prop. revert R.
      apply IH with e, learn_sound; trivial. apply (literal_sound _ _ L).
      apply (IHps K e x body defined kept); trivial. intros u. apply Forall_forall. intros m I.
      rewrite forallb_forall in F. apply (truth_ext (M e)); auto.
      symmetry. eauto using steady_sound, in_map.
    - intros. succeeded.
      apply has_area_intro with (fun _ => 0); [lra | apply @is_RInt_point | intros; exfalso; lra].
    - intros b cs p IH ps IHps K e x body defined kept a last sum H kept_true E. succeeded.
      destruct p0. destruct (_ && _) eqn:B in E; [|easy]. succeeded.
      apply andb_prop in B as [[O%H S]%andb_prop R]. rewrite forallb_forall in S.
      assert (C : forall c u, In c (a :: b :: cs) -> value (M (move e x u)) c = value (M e) c).
      { intros. apply value_ext. eauto using steady_sound. }
      rewrite plus_value. apply has_area_join with (value (M e) b); [|eauto].
      eapply has_area_intro; [| apply area_sound; auto with datatypes |].
      + now apply (literal_sound _ _ Heqo).
      + intros u U. apply NNPP. intros N. revert R. apply IH with (move e x u), learn_all_sound.
        assert (X : move e x u x = u) by (unfold move; now rewrite Pos.eqb_refl).
        repeat constructor; trivial; rewrite ?truth_negate; erewrite literal_sound by eassumption;
          [| | exact N]; cbn; now rewrite X, C by auto with datatypes.
  Qed.

  Lemma proves_sound f p : proves f p = true -> forall e, holds M e f.
  Proof.
    unfold proves. destruct (literal_of f) eqn:L; [|easy]. intros R e.
    apply (literal_sound _ _ L), NNPP. intros N%truth_negate. revert R.
    apply refutes_sound with e, learn_all_sound. auto.
  Qed.
End Check.

Definition check ds f p := proves (table_of ds) (candidates_of ds) f p.

(** The point whose coordinates 1, 2, … are listed. *)
Definition coordinates (xs : list R) : point := fun x => nth (pred (Pos.to_nat x)) xs 0.

Theorem check_sound ds f p xs :
  check ds f p = true -> holds (model (table_of ds)) (coordinates xs) f.
Proof. intros H. apply proves_sound with (3 := H); [apply table_of_model | reflexivity]. Qed.

(** What is true of each kind of symbol. *)
Program Definition branch_cases (l : literal) (p q : poly) : fact :=
  let t := Branch (Lit l) (Poly p) (Poly q) in
  {| says := both (Implies (Lit l) (Equal t (Poly p))) (Implies (Not (Lit l)) (Equal t (Poly q)))
    |}.
Next Obligation. split; [apply branch_true | apply branch_false]. Qed.

Program Definition inverse_cases (p : poly) : fact :=
  {| says := Implies (Not (Equal (Poly p) (Int 0))) (Equal (Mul (Apply Inv (Poly p)) (Poly p)) (Int
    1)) |}.
Next Obligation. now apply Rinv_l. Qed.

Program Definition sqrt_cases (p : poly) : fact :=
  let t := Apply Sqrt (Poly p) in
  {| says := Implies (AtMost (Int 0) (Poly p)) (both (AtMost (Int 0) t) (Equal (Mul t t) (Poly p)))
    |}.
Next Obligation. split; [apply sqrt_pos | now apply sqrt_sqrt]. Qed.

Program Definition floor_cases (p : poly) : fact :=
  let t := Apply Floor (Poly p) in
  {| says := both (AtMost t (Poly p)) (Less (Poly p) (Add t (Int 1))) |}.
Next Obligation. apply floor_bounds. Qed.

(** Lists without implicit arguments, which Coq reads several times faster. *)
Definition X0 : monomial := [].
Definition X (k : positive) (m : monomial) : monomial := k :: m.
Definition P0 : poly := [].
Definition P (m : monomial) (n : Z) (d : positive) (p : poly) : poly := (m, n # d) :: p.
Definition no_literal : list literal := [].
Definition also (l : literal) (ls : list literal) := l :: ls.
Definition no_entry : list definition := [].
Definition entry (d : definition) (ds : list definition) := d :: ds.
